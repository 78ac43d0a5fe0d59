"""How far an edit has moved from a person's words, as far as that shows without reading."""

from difflib import SequenceMatcher
from itertools import pairwise, product

import regex

from axle_desktop import text
from axle_desktop.interview.lexicon import (
    OTHERS,
    PERSONS,
    SMALL,
    WEIGHTY,
    differ_in_number,
    is_alike,
    is_known,
    is_named,
    is_small,
    leaves_the_past,
    tell_of_the_past,
)

_QUOTE = regex.compile(r"(?<!\w)\p{Quotation_Mark}|\p{Quotation_Mark}(?!\w)")
_NO_POSSESSIVE = regex.compile(rf"(?!(?<=s)(?<!(?<!\w)['‘‚]\w.*)['’])(?:{_QUOTE.pattern})")
"""A quotation mark that can't be the apostrophe of “my parents' house”."""
NAME = regex.compile(r"(?<=[\p{L},] +)\p{Lu}\p{Ll}[\p{L}\p{M}]*")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*|[%\p{Sc}]")
_STRAY = regex.compile(r"[\"“”«»<>*#|\[\]{}!！\n\ufffd]")
_SPARE, _LINKS = {"it", "of", "the"}, {"which", "while"}
"""All that an edit may drop, and the longer words that it may add. Only English is reworded."""
_ARTICLES = {"a", "an", "the"}
_HELPERS = {"am", "is", "are", "was", "were", "has", "have", "had", "do", "does", "did"}
_GLUE = {*_ARTICLES, *_LINKS, *_HELPERS, "and", "that", "to"}
"""All that it may put between two words. With an “of”, “the kind thing” is “the kind of thing”."""
_SWAPPED = {*_GLUE, *_SPARE, "in", "on", "at", "who"}
"""All that it may put in one another's place."""
_GRAMMAR = _SWAPPED - {"and", "while"} | {"about", "against", "as", "by", "for", "from", "with"}
"""All that it may add, drop or swap where the model is sure of a slip."""
_STUTTERED = _GRAMMAR - {"had"} | {"and", "i", "my", "we"}
"""All that it may say once where it was typed twice. “Very very”, “so so” and “had had” are meant."""
_OF_WORDING = {"adds a word", "loses a word", "swaps a word", "changes a relation", "changes how many"}
"""The faults that such a change has only because it might have been a rewording."""
_IT_OPENS = regex.compile(r"It \w{3,}s\b")
"""As “It reminds me” does. Elsewhere the model puts “it” for a person."""
_ASKS = regex.compile(r"(?i)(?:(?:and|but|so) )?(?:wh|how|is|are|was|were|do|did|can|[cw]ould|should)")
"""How a question begins that was typed without its mark. Nothing else is made into one."""
_RELATIONS = {"with", "for", "from", "by", "my", "hers", "ours", "or", "but", "if"}
"""A reply that takes words from its question keeps these: to work with someone isn't to work for them."""
_HOW_MANY = regex.compile(
    r"(?i)\d|\b(?:an?|one|two|three|four|five|six|all|both|few|many|most|some|these|those|are|were)\b"
)
"""Without one of these, nothing shows that “customer complain” is about more than one."""
_TURNS = regex.compile(r"(?i)\b(?:(?:just|only) to|a (?:few|little)|after \w+ing)\b")
"""Grammar that turns a sentence: “I didn't post just (to) read”, “(a) few friends”, “after finish(ing)”."""
_NOT = regex.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|ca|wo)nt\b|\b(can)not\b"
)
_HAVE = regex.compile(r"\b(i|we|you|they)ve\b")
_UNSAID = regex.compile(r"\bi (?=(?:feel|think|guess|believe|hope|wish|agree)\b)|\b(?:um|uh|erm)\b")
"""Hesitation, and the only subject that these verbs can have: “feel like” may become “I feel like”."""
_WORDS_PER_CHANGE = 6
_OPENING = 4
"""An edit must begin with one of so many words that the person began with."""
_REPEATED = 3
_MOST_BORROWED = 12
"""Enough to say what a reply refers to. More would be the interviewer's words in the person's mouth."""


def faults(said: str, edit: str, question: str = "") -> list[str]:
    """What shows, without reading, that `edit` is more than a mending of `said`.

    With a `question`, the edit may take words from it.
    """
    before, after, asked = _words(said), _words(edit), _words(question)
    asked += ["myself"] * ("yourself" in asked)
    added, lost = _unmatched(after, before + asked), _unmatched(before, after)
    changes = _changed(before, after)
    once = [word for last, word in pairwise(["", *before]) if last != word or word not in _STUTTERED]
    dropped = [
        word
        for old, new in changes
        if len(old) > len(new)
        for word in _unmatched(old, new)
        if after.count(word) < once.count(word) and word not in _SPARE
    ]
    put_in = [
        word
        for old, new in changes
        if len(new) > len(old)
        for word in _unmatched(new, old)
        if word not in _GLUE and not (word == "it" and _IT_OPENS.match(edit))
    ]
    broken = {
        "adds a word": not all(is_small(word) or word in _LINKS for word in added)
        or (put_in and not question),
        "loses a word": not all(map(is_small, lost + dropped)) or (dropped and not question),
        # Who did it may stand in an earlier sentence, which neither the editor nor its checker sees.
        "says who": not question and _opens_anew(before, after),
        "changes who": OTHERS.intersection(after) - {*before, *asked} if question else PERSONS & set(added),
        "swaps a word": (not question and any(_swaps(*each) for each in changes))
        or drops_an_apostrophe(said, edit),
        "changes a relation": _RELATIONS.intersection(before) - {*after, *_joined(before, after)},
        "turns it": len(_TURNS.findall(edit)) > len(_TURNS.findall(said)),
        # The model reads “somebody help him” as “somebody helped him”, and finds that it means the same.
        "changes when": tell_of_the_past(after) not in map(tell_of_the_past, (before, before + asked))
        or leaves_the_past(before, after),
        "changes how many": not (question or _HOW_MANY.search(said))
        and any(differ_in_number(*pair) for each in changes for pair in product(*each)),
        "rewrites": max(len(added), len(lost)) > 2 + len(before) // _WORDS_PER_CHANGE,
        "changes a name": not all({name, f"{name}s"} & set(after) for name in _names(said))
        or not all(is_named(name, before + asked) for name in _names(edit))
        or any(map(_renames, before[:1], after[:1])),
        "changes a number": _FIGURE.findall(said) != _FIGURE.findall(edit),
        "changes the tone": set(_STRAY.findall(edit)) - set(said)
        or len(_QUOTE.findall(edit)) < len(_QUOTE.findall(said))
        or (text.asks(said) and not text.asks(edit))
        or (not question and _asks_anew(said, edit)),
        "changes a quotation": _requotes(said, edit),
        "unpairs a bracket": edit.count("(") - edit.count(")") not in (0, said.count("(") - said.count(")")),
        "takes the question for theirs": (question and text.asks(edit) and not text.asks(said))
        or (question and len(text.sentences(edit)) > len(text.sentences(said)))
        or len(borrowed(said, edit, question)) > _MOST_BORROWED,
    }
    return [fault for fault, found in broken.items() if found]


def is_close(said: str, edit: str) -> bool:
    """Whether every word stays in its place, in some form or spelling, and only articles come or go."""
    before, after = _words(said), _words(edit)
    pairs = _changed(before, after)
    return all({*_unmatched(old, new), *_unmatched(new, old)} <= _ARTICLES for old, new in pairs)


def mends_grammar(said: str, edit: str) -> bool:
    """Whether only forms, spellings and words of grammar change, and not who did what, or when."""
    changes = _changed(_words(said), _words(edit))
    lost = {word for old, new in changes for word in _unmatched(old, new)}
    added = {word for old, new in changes for word in _unmatched(new, old)}
    if not any(new for _, new in changes):
        lost -= {"he", "she", "they"}  # As in “my son he refuses”.
    # The “be” of “she be working” is a dialect's, so it may come but not go.
    return lost | (added - {"be", "been"}) <= _GRAMMAR and _OF_WORDING.issuperset(faults(said, edit))


def brings_in(old: str, new: str) -> bool:
    """Whether `new` holds a word of some weight that `old` holds in no form."""
    added = set(_unmatched(_words(new), _words(old))) - _LINKS
    return any(word in WEIGHTY or not is_small(word) for word in added)


def drops_an_apostrophe(said: str, edit: str) -> bool:
    """As “lads” does, which makes several sons of “my lad's 31”. Only “it's” is often typed for “its”."""
    typed, edited = text.tokens(said), text.tokens(edit)
    bare = {word.replace("'", "") for word in typed if "'" in word} - {"its"}
    return any(edited.count(word) > typed.count(word) for word in bare)


def borrowed(said: str, edit: str, question: str) -> list[str]:
    """The words that `edit` takes from the question."""
    asked = text.folded(question)
    return [word for word in _unmatched(text.folded(edit), text.folded(said)) if word in asked]


def takes_up(said: str, edit: str, question: str) -> bool:
    """Whether `edit` says what was asked about: it borrows that, or the person had repeated it."""
    shared = {word for word in text.folded(edit) if len(word) > SMALL} & set(text.folded(question))
    return any(len(word) >= SMALL for word in borrowed(said, edit, question)) or len(shared) >= _REPEATED


def _changed(before: list[str], after: list[str]) -> list[tuple[list[str], list[str]]]:
    """Each stretch in which they differ, as it was and as it became."""
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(before[a:b], after[c:d]) for kind, a, b, c, d in changes if kind != "equal"]


def _joined(before: list[str], after: list[str]) -> list[str]:
    """The words that have become one, as in “with out”."""
    return [word for pair in pairwise(before) if "".join(pair) in after for word in pair]


def _swaps(old: list[str], new: list[str]) -> bool:
    """As “my roommate” does for “the roommate”, though the sentence has a “my” elsewhere."""
    return bool(old and new) and not _SWAPPED.issuperset(_unmatched(old, new) + _unmatched(new, old))


def _asks_anew(said: str, edit: str) -> bool:
    typed, edited = (max(text.count_question_marks(each), each.count("¿")) for each in (said, edit))
    return edited > typed and not any(map(_ASKS.match, text.sentences(edit)))


def _requotes(said: str, edit: str) -> bool:
    """Whether a quotation mark is new or has moved, so that words change hands or are put in doubt."""
    before, after = _beside_marks(said), _beside_marks(edit)
    return len(after) > len(before) or not all(
        any(word == other or is_alike(word, other) for word, other in zip(old, new, strict=True))
        for old, new in zip(before, after, strict=False)
    )


def _beside_marks(passage: str) -> list[tuple[str, str]]:
    """The word before each quotation mark, and the one after it."""
    stretches = [text.folded(each) or [""] for each in _NO_POSSESSIVE.split(passage)]
    return [(left[-1], right[0]) for left, right in pairwise(stretches)]


def _names(passage: str) -> set[str]:
    return set(text.folded(" ".join(NAME.findall(passage))))


def _renames(typed: str, edited: str) -> bool:
    """Whether a first word that the dictionary lacks becomes another such. Its capital shows no name."""
    return not (is_known(typed) or is_known(edited) or is_named(edited, [typed])) and is_alike(typed, edited)


def _words(passage: str) -> list[str]:
    """With “didn't”, “I've” and “I'm” as two words, and without what goes without saying."""
    words = _HAVE.sub(r"\1 have", _NOT.sub(r"\1\2 not", " ".join(text.folded(passage))))
    return _UNSAID.sub("", regex.sub(r"\bim\b", "i am", words)).split()


def _opens_anew(before: list[str], after: list[str]) -> bool:
    """As “They said they left” does, for “said they left”."""
    first = after[0] if after else "it"
    if first in PERSONS and first in before and before[0] != first:
        return after.count(first) > before.count(first) or first not in before[:_OPENING]
    return _unmatched(after[:2], [*before[:_OPENING], "it"])[:1] == [first]


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """The words that are no spelling or form of one of the others, and no joining or splitting of them."""
    known = {*others, *map(str.__add__, others, others[1:])}
    split = {
        n + k for n, pair in enumerate(map(str.__add__, words, words[1:])) if pair in known for k in (0, 1)
    }
    return [
        word
        for n, word in enumerate(words)
        if n not in split and word not in known and not any(is_alike(word, other) for other in others)
    ]
