"""The rules of an edit, for the small changes that the meaning check misses."""

from itertools import pairwise

import regex

from axle_desktop import text
from axle_desktop.interview.lexicon import SMALL, is_alike, is_named, is_small, tell_of_the_past

_QUOTE = regex.compile(r"(?<!\w)\p{Quotation_Mark}|\p{Quotation_Mark}(?!\w)")
NAME = regex.compile(r"(?<=[\p{L},] +)\p{Lu}\p{Ll}[\p{L}\p{M}]*")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*|[%\p{Sc}]")
_STRAY = regex.compile(r"[\"“”«»<>*#|\[\]{}!！\n\ufffd]")
_LINKS = {"which", "while"}
"""Longer words that bring in nothing. Only English is reworded."""
_IT_DID = regex.compile(r"It (?!seemed|happened)\w+ed\b")
"""The model puts “it” for a person, as in “It stayed till seven”."""
_OTHERS = {"he", "him", "his", "she", "her", "they", "them", "their"}
_PERSONS = {"i", "me", "my", "we", "us", "our", *_OTHERS}
"""An edit may bring in none of these: the model reads “ur story” as “my story”."""
_WEIGHTY = {"no", "not", "all", "some", "maybe", "very", "only", "even", "ever", "also", "must", "may", "can"}
"""Nor may these come or go, which make a thing more or less so."""
_SHADES = regex.compile(
    r"\b(?:(?:kind|sort)(?: of|a)|a (?:few|little|bit)|not that|(?:am|are|was|were) (?:at|in|on))\b"
)
"""Nor these, where one small word changes the sense: “we were chapel” is no “we were at chapel”."""
_NOT = regex.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|ca|wo)nt\b|\b(can)not\b"
)
_UNSAID = regex.compile(r"\bi (?=(?:feel|think|guess|believe|hope|wish|agree)\b)|\b(?:um|uh|erm)\b")
"""Hesitation, and the only subject that these verbs can have: “feel like” may become “I feel like”."""
_WORDS_PER_CHANGE = 6
_OPENING = 4
_REPEATED = 3
_MOST_BORROWED = 12
"""Enough to say what a reply refers to. More would be the interviewer's words in the person's mouth."""


def faults(said: str, edit: str, question: str = "") -> list[str]:
    """What shows, without reading, that `edit` is more than a mending of `said`.

    With a `question`, the edit may take words from it, and no others.
    """
    before, after, asked = _words(said), _words(edit), _words(question)
    asked += ["myself"] * ("yourself" in asked)
    added, lost = _unmatched(after, before + asked), _unmatched(before, after)
    broken = {
        # Who did it may stand in an earlier sentence, which neither the editor nor the check sees.
        "says who": not question and _opens_anew(before, after, edit),
        "changes who": _OTHERS.intersection(after) - {*before, *asked}
        if question
        else _PERSONS & set(added) or {"hers", "ours"}.intersection(before) - set(after),
        "changes the weight": not question
        and (_WEIGHTY.intersection(added + lost) or _shades(before) != _shades(after)),
        "changes when": tell_of_the_past(after) and not tell_of_the_past(before + asked),
        "rewrites": max(len(added), len(lost)) > 2 + len(before) // _WORDS_PER_CHANGE,
        "changes a name": not all({name, f"{name}s"} & set(after) for name in _names(said))
        or not all(is_named(name, before + asked) for name in _names(edit)),
        "changes a number": _FIGURE.findall(said) != _FIGURE.findall(edit),
        "changes the tone": set(_STRAY.findall(edit)) - set(said)
        or len(_QUOTE.findall(edit)) < len(_QUOTE.findall(said))
        or (text.asks(said) and not text.asks(edit)),
        "changes the reply": question and not all(is_small(word) or word in _LINKS for word in added + lost),
        "takes the question for theirs": (question and text.asks(edit) and not text.asks(said))
        or (question and len(text.sentences(edit)) > len(text.sentences(said)))
        or len(borrowed(said, edit, question)) > _MOST_BORROWED,
    }
    return [fault for fault, found in broken.items() if found]


def brings_in(old: str, new: str) -> bool:
    """Whether `new` holds a word of some weight that `old` holds in no form."""
    added = set(_unmatched(_words(new), _words(old))) - _LINKS
    return any(word in _WEIGHTY or not is_small(word) for word in added)


def borrowed(said: str, edit: str, question: str) -> list[str]:
    """The words that `edit` takes from the question."""
    asked = text.folded(question)
    return [word for word in _unmatched(text.folded(edit), text.folded(said)) if word in asked]


def takes_up(said: str, edit: str, question: str) -> bool:
    """Whether `edit` says what was asked about: it borrows that, or the person had repeated it."""
    shared = {word for word in text.folded(edit) if len(word) > SMALL} & set(text.folded(question))
    return any(len(word) >= SMALL for word in borrowed(said, edit, question)) or len(shared) >= _REPEATED


def _shades(words: list[str]) -> int:
    return len(_SHADES.findall(" ".join(words)))


def _names(passage: str) -> set[str]:
    return set(text.folded(" ".join(NAME.findall(passage))))


def _words(passage: str) -> list[str]:
    """With “didn't” and “I'm” as two words, and without what goes without saying."""
    words = _NOT.sub(r"\1\2 not", " ".join(text.folded(passage)))
    return _UNSAID.sub("", regex.sub(r"\bim\b", "i am", words)).split()


def _opens_anew(before: list[str], after: list[str], edit: str) -> bool:
    """As “They said they left” does, for “said they left”."""
    first = after[0] if after else ""
    if first in _PERSONS and before[:1] != [first]:
        moved = first in before[:_OPENING] or after[:2] in map(list, pairwise(before))
        return after.count(first) > before.count(first) or not moved
    return first not in before[:_OPENING] and bool(_IT_DID.match(edit) or first in ("yes", "no"))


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
