"""Redacted phrases, and finding them however they are capitalised, accented or spaced."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import Annotated

import regex
from pydantic import Field

from axle_desktop.records.entries import Ruling
from axle_desktop.records.log import digest

MOST_PHRASE = 2_000
# These scripts join a name to its neighbours, without a space or by an affix, so it may begin anywhere.
_JOINING = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_JOINING += r"\p{Arabic}\p{Hebrew}\p{Ethiopic}\p{Bengali}\p{Tamil}\p{Telugu}\p{Kannada}\p{Malayalam}"
_SILENT = r"\p{M}\p{Cf}\u0640"
_LETTER = rf"[\p{{L}}--[{_JOINING}\u02bb\u02bc]]"
_TOKEN = regex.compile(
    rf"(?:[[{_JOINING}]&&\p{{L}}]|\p{{So}})[{_SILENT}]*|\p{{N}}+"
    rf"|{_LETTER}(?:[{_SILENT}]|(?!(?<=\p{{Ll}}\p{{M}}*)\p{{Lu}}\p{{Ll}}){_LETTER})*",
    regex.V1,
)
_UNSEEN = regex.compile(rf"[{_SILENT}]")
_SIGNS = bytes(each for each in range(128) if not chr(each).isalnum())
_PLAIN_LETTERS = str.maketrans("ıłøđħىیکة", "ilodhييكه")


class Category(StrEnum):
    NAME = "name"
    PLACE = "place"
    EMPLOYER = "employer"
    CONTACT = "contact"
    DATE = "date"
    AGE = "age"
    DETAIL = "detail"

    @property
    def personal(self) -> bool:
        """Whether it is redacted in one person's text only, since it says nothing of anyone else."""
        return self in (Category.DATE, Category.AGE)


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    folded: str


@lru_cache(maxsize=50_000)
def _fold(word: str) -> str:
    if word.isdecimal():
        return "".join(str(int(digit)) for digit in word)
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_PLAIN_LETTERS)


def tokens(text: str) -> list[Token]:
    """Words, numbers and symbols, with their places in the text. `@LopezFamily88` has three."""
    return [Token(found.start(), found.end(), _fold(found[0])) for found in _TOKEN.finditer(text)]


def key_of(phrase: str) -> str:
    """The phrase without case, accents, spaces or punctuation, by which its spellings are matched."""
    if phrase.isascii():
        return phrase.lower().encode().translate(None, _SIGNS).decode()
    return "".join(token.folded for token in tokens(phrase))


class Redaction(Ruling):
    """A phrase to hide. It is filed under every session that holds it, so that it outlives a withdrawal."""

    topic = "redaction"
    phrase: Annotated[str, Field(max_length=MOST_PHRASE)]
    category: Category
    capitalised: bool = False
    """It is also an everyday word, such as Will, so only its spellings with a capital are redacted."""
    active: bool = True
    own: bool = False
    """It holds only in the session that it is filed under."""
    passage: str = ""
    """The key of the one passage that it holds in, if it is limited to one."""
    part_of: str = ""
    """The `person` of the full name that it is a part of, whose pseudonym it shares."""

    @property
    def person(self) -> str:
        """Equal for the names of one person. It is a hash, since a part may outlive the full name."""
        return self.part_of or digest([key_of(self.phrase)])[:12]

    @property
    def privacy(self) -> int:
        return self.active + (self.active and not self.capitalised)


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    key: str
    category: Category
    person: str


class Redactor:
    """Finds and replaces the phrases of some redactions."""

    def __init__(self, redactions: Iterable[Redaction]) -> None:
        self._phrases: dict[str, tuple[Redaction, int]] = {}
        for each in sorted(redactions, key=lambda each: (each.privacy, each.part_of)):
            words = tokens(each.phrase)
            gaps = sum(one.end < other.start for one, other in pairwise(words))
            if each.active and (key := key_of(each.phrase)):
                self._phrases[key] = each, len(key) if regex.search(r"\d", key) else gaps
        self._beginnings = {key[:end] for key in self._phrases for end in range(len(key) + 1)}

    def matches(self, text: str) -> list[Match]:
        """Every occurrence, overlapping ones too, in order of their start."""
        words = tokens(text) if self._phrases else []
        return [match for first in range(len(words)) for match in self._from(text, words, first)]

    def _from(self, text: str, words: list[Token], first: int) -> Iterator[Match]:
        start, read, gaps = words[first].start, "", 0
        for place in range(first, len(words)):
            word = words[place]
            gap = place > first and words[place - 1].end < word.start
            read, gaps = read + word.folded, gaps + gap
            # A possessive or a plural may lack its apostrophe; but `is` isn't a plural of `I`.
            for key in {read, read.removesuffix("s") if len(read) > 3 else read} & self._phrases.keys():
                redaction, allowed = self._phrases[key]
                if gaps <= allowed and not (redaction.capitalised and text[start].islower()):
                    yield Match(start, word.end, key, redaction.category, redaction.person)
            if read not in self._beginnings:
                return

    def apply(self, text: str, people: dict[str, int] | None = None, part: slice = slice(None)) -> str:
        """The text, or a part of it, with a placeholder such as `[place]` for each run of redacted words.

        The first person named is `[name]`, the next `[name 2]`. One `people` serves all of an author's text.
        """
        parts, people, (first, last, _) = [], {} if people is None else people, part.indices(len(text))
        done = first
        for match in sorted(self.matches(text), key=lambda each: (each.start, -each.end)):
            if match.end <= first or match.start >= last:
                continue
            if max(match.start, first) >= done:
                named = match.category is Category.NAME
                number = people.setdefault(match.person, len(people) + 1) if named else 1
                parts += [text[done : match.start], f"[{match.category}{f' {number}' * (number > 1)}]"]
            done = max(done, match.end)
        return "".join([*parts, text[done:last]])
