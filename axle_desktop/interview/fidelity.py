"""How far an edit has moved from a person's words, as far as that shows without reading."""

from difflib import SequenceMatcher

import regex
from rapidfuzz.distance import OSA

from axle_desktop import text

_WORD = regex.compile(r"\w+(?:['’]\w+)*")
_PIECE = regex.compile(rf"\s*(?:{_WORD.pattern}|\S)")
_QUOTE = regex.compile(r"(?<!\w)\p{Quotation_Mark}|\p{Quotation_Mark}(?!\w)")
_NAME = regex.compile(r"(?<=[\p{L},] +)\p{Lu}\p{Ll}[\p{L}\p{M}]*")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*|[%\p{Sc}]")
_STRAY = regex.compile(r"[\"“”«»<>*#|\[\]{}!！\n\ufffd]")
_SMALL = 4
"""Mending grammar adds and changes words of up to this many letters."""
_SPARE, _LINKS = {"it", "of", "the"}, {"which", "while"}
"""All that it may drop, and the longer words that it may add. Only English is reworded."""
_PERSONS = {"i", "me", "my", "we", "us", "our", "he", "him", "his", "she", "her", "they", "them", "their"}
"""Short as they are, it may bring in none of these: the model reads “ur story” as “my story”."""
_SURELY_A_SLIP = 7
"""Shorter words often differ by one letter and mean another thing, as "scared" and "scarred" do."""
_ALIKE = 0.6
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
    before, after = text.folded(said), text.folded(edit)
    added, lost = _unmatched(after, before + text.folded(question)), _unmatched(before, after)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    dropped = [
        word
        for _, start, end, first, last in changes
        if end - start > last - first
        for word in _unmatched(before[start:end], after[first:last])
        if word not in after and word not in _SPARE
    ]
    broken = {
        "adds a word": any(len(word) > _SMALL and word not in _LINKS for word in added),
        "loses a word": any(len(word) > _SMALL for word in lost + dropped) or (dropped and not question),
        # Who did it may stand in an earlier sentence, which neither the editor nor its checker sees.
        "says who": not question and _unmatched(after[:2], before[:_OPENING])[:1] == after[:1] != [],
        "changes who": not question and not _PERSONS.isdisjoint(added),
        "rewrites": max(len(added), len(lost)) > 2 + len(before) // _WORDS_PER_CHANGE,
        "changes a name": not set(text.folded(" ".join(_NAME.findall(said)))) <= set(after),
        "changes a number": _FIGURE.findall(said) != _FIGURE.findall(edit),
        "changes the tone": set(_STRAY.findall(edit)) - set(said)
        or len(_QUOTE.findall(edit)) < len(_QUOTE.findall(said))
        or (text.asks(said) and not text.asks(edit)),
        "takes the question for theirs": (question and text.asks(edit) and not text.asks(said))
        or (question and len(text.sentences(edit)) > len(text.sentences(said)))
        or len(borrowed(said, edit, question)) > _MOST_BORROWED,
    }
    return [fault for fault, found in broken.items() if found]


def borrowed(said: str, edit: str, question: str) -> list[str]:
    """The words that `edit` takes from the question."""
    asked = text.folded(question)
    return [word for word in _unmatched(text.folded(edit), text.folded(said)) if word in asked]


def takes_up(said: str, edit: str, question: str) -> bool:
    """Whether `edit` says what was asked about: it borrows that, or the person had repeated it."""
    shared = {word for word in text.folded(edit) if len(word) > _SMALL} & set(text.folded(question))
    return any(len(word) >= _SMALL for word in borrowed(said, edit, question)) or len(shared) >= _REPEATED


def in_part(said: str, edit: str) -> str:
    """`edit`, without each change that is a fault by itself, or that drops or brings in a passage."""
    typed, edited = _PIECE.findall(f" {said}"), _PIECE.findall(f" {edit}")
    before, after = (
        ["".join(text.folded(each)) or each.strip() for each in side] for side in (typed, edited)
    )
    kept, refused = "", False
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old, new = "".join(typed[start:end]), "".join(edited[first:last])
        gone, come = text.folded(old), text.folded(new)
        alone = "".join([*typed[:start], new, *typed[end:]])
        balanced = len(come) <= len(gone) + 1 and bool(come or (new and not gone))
        if kind != "equal":
            refused = not balanced or bool(faults(said, alone))
            kept += old if refused else new
        elif refused and before[start] != "i":  # A capital here may belong to a change that wasn't taken.
            kept += "".join([typed[start], *edited[first + 1 : last]])
        else:  # After a change that wasn't taken, the typed space stays.
            kept += f" {new.lstrip()}" if refused and old[0].isspace() else new
    return kept.strip()


def respelled(said: str, edit: str, *, boldly: bool = False) -> str:
    """`said`, with the words of `edit` that mend only capitals, accents or one letter of a long word.

    `boldly` takes any word that is like the typed one, which may change the meaning.
    """
    typed, edited = list(_WORD.finditer(said)), list(_WORD.finditer(edit))
    names = set(_NAME.findall(said))
    before, after = (["".join(text.folded(word[0])) for word in words] for words in (typed, edited))
    is_slip = _is_alike if boldly else _is_slip
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        if end - start != last - first:
            continue
        for old, new in reversed(list(zip(range(start, end), range(first, last), strict=True))):
            word, other = typed[old], edited[new]
            if word[0] not in names and (kind == "equal" or is_slip(before[old], after[new])):
                # The edit may begin its sentences elsewhere, so only a name or “I” takes its capital.
                keeps = word[0] == "i" or not word[0].islower() or _NAME.match(edit, other.start())
                mended = other[0] if keeps else other[0].lower()
                said = said[: word.start()] + mended + said[word.end() :]
    return said


def _is_alike(word: str, other: str) -> bool:
    return bool(OSA.normalized_similarity(word, other) >= _ALIKE)


def _is_slip(old: str, new: str) -> bool:
    ends_alike = old[:2] == new[:2] and old[-1:] == new[-1:]
    long = min(len(old), len(new)) >= _SURELY_A_SLIP
    return long and new.isalpha() and ends_alike and OSA.distance(old, new) == 1


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """The words that are no spelling or form of one of the others, and no joining or splitting of them."""
    known = {*others, *map(str.__add__, others, others[1:])}
    split = {
        n + k for n, pair in enumerate(map(str.__add__, words, words[1:])) if pair in known for k in (0, 1)
    }
    return [
        word
        for n, word in enumerate(words)
        if n not in split and word not in known and not any(_is_alike(word, other) for other in others)
    ]
