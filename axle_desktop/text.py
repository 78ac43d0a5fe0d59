"""Words and sentences, in any script."""

import html
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

import regex

QUESTION_MARKS = "?？؟"

_ENTITY = regex.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8}\d{0,2});")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_CHARACTER = rf"[{_UNSPACED}]\p{{M}}*"
_HAS_UNSPACED = regex.compile(_CHARACTER)
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+"
_TOKEN = regex.compile(rf"{_CHARACTER}|{_LETTERS}(?:'{_LETTERS})*", regex.V1)
_WORD = regex.compile(rf"{_CHARACTER}|[^\s{_UNSPACED}]+")
# Arabic is mostly typed without vowel signs and tatweel, and with any of several forms of some letters.
_AS_TYPED = str.maketrans("’أإآٱىة", "'اااايه", "".join(map(chr, [0x640, *range(0x64B, 0x653), 0x670])))
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘´`ʼʻ′＇", "'"))
# Letters that keyboards for different languages give for one sound, and that Unicode doesn't fold.
_VARIANTS = str.maketrans("ıکیىےةەہھٱłøđ", "iكيييههههاlod")
_ACCENT = regex.compile(
    r"\p{Default_Ignorable_Code_Point}|(?<=[\p{Latn}\p{Grek}\p{Cyrl}\p{Arab}\p{Hebr}])\p{Mn}+"
)
"""In other scripts, such as Devanagari, a mark is a vowel and tells words apart."""
_CLOSERS = "\"'”’»)」』）"
_SENTENCE_BREAK = regex.compile(
    rf"(?<=[.!?؟…।۔][{_CLOSERS}]*)(?<!\b(?:\p{{L}}\.\p{{L}}|Mrs?|Ms|Dr|St|vs)\.)\s+"
    rf"|(?<=[。！？][{_CLOSERS}]*)(?![。！？{_CLOSERS}])\s*|\s*\n\s*"
)
_QUOTATION = regex.compile(
    r'["“”„][^"“”„]+["“”]|[«»][^«»]+[«»]|[‹›][^‹›]+[‹›]|「[^「」]+」|『[^『』]+』'
    r"|(?<!\w)['‘‚]\p{L}(?:[^'‘’‚]|(?<=\w)['’](?=\w))*+['‘’](?!\w)"
)
"""A single mark between two letters is an apostrophe, and ends nothing."""
_LINE = regex.compile(r".+")


def without_entities(text: str) -> str:
    """With `&amp;` and the like decoded. Only whole ones are, so `?a=1&copy=2` in an address stays."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def count_words(text: str) -> int:
    """A word is a run between white space; in a script without spaces, a character."""
    if not _HAS_UNSPACED.search(text):
        return len(text.split())
    return sum(len(_TOKEN.findall(run)) if _HAS_UNSPACED.search(run) else 1 for run in text.split())


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends, with the punctuation that touches it."""
    return [found.span() for found in _WORD.finditer(text)]


def tokens(text: str) -> list[str]:
    """The words to compare texts by: case folded, without punctuation, apostrophes kept and straight."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().translate(_AS_TYPED))


def folded(text: str) -> list[str]:
    """The words of `text` without what varies in typing: case, accents, apostrophes, forms of a letter."""
    plain = unicodedata.normalize(
        "NFKD", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    )
    plain = _ACCENT.sub("", plain.replace("\u0640", "")).translate(_VARIANTS)
    return [word.replace("'", "") for word in _TOKEN.findall(unicodedata.normalize("NFC", plain))]


def changed_spans(old: str, new: str) -> list[tuple[int, int]]:
    """Where `new` has a word that `old` lacks there, or the word beside one that it has dropped.

    A word's accents and punctuation count, but not its first capital.
    """
    spans = word_spans(new)
    words = (_WORD.findall(each.translate(_APOSTROPHES)) for each in (old, new))
    before, after = (
        [unicodedata.normalize("NFC", word[0].lower() + word[1:]) for word in each] for each in words
    )
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    ranges = (
        range(first, last) or [max(first - 1, 0)] for kind, _, _, first, last in changes if kind != "equal"
    )
    return [(spans[each[0]][0], spans[each[-1]][1]) for each in ranges if spans]


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> str:
    return " " * (not phrase.startswith("*")) + " ".join(folded(phrase)) + " " * (not phrase.endswith("*"))


def find_phrases(text: str, phrases: Iterable[str]) -> list[str]:
    """The phrases that `text` holds as whole words, once both are `folded`.

    A `*` at either end of a phrase stands for any letters.
    """
    spaced = f" {' '.join(folded(text))} "
    return [phrase for phrase in phrases if _pattern(phrase).strip() and _pattern(phrase) in spaced]


def sentences(text: str) -> list[str]:
    """Split at sentence ends and line breaks. Nothing but white space is dropped."""
    return [part for part in _SENTENCE_BREAK.split(text.strip()) if part]


def quotations(text: str) -> list[str]:
    """What stands in quotation marks, of any language's kind, with its marks."""
    return _QUOTATION.findall(text)


def unquoted(text: str) -> str:
    """With “…” for each line of a quotation."""
    return _QUOTATION.sub(lambda found: _LINE.sub("“…”", found[0]), text)


def count_question_marks(text: str) -> int:
    return sum(map(text.count, QUESTION_MARKS))


def asks(sentence: str) -> bool:
    return any(mark in sentence for mark in QUESTION_MARKS)


def join_sentences(parts: Iterable[str]) -> str:
    """Sentences as one paragraph: with spaces between them, except in scripts that use none."""
    return "".join(part if part.endswith(tuple("。！？")) else f"{part} " for part in parts).rstrip()


def counted(count: float, thing: str) -> str:
    """For the researcher's pages and the report, which are in English."""
    return f"{count:,.0f} {thing}{'' if count == 1 else 's'}"
