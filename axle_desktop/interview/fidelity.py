"""How far an edit has moved from a person's words, as far as that shows without reading."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import regex
from rapidfuzz.distance import OSA

from axle_desktop import text
from axle_desktop.interview.lexicon import SMALL, is_alike, is_small, tell_of_the_past

_WORD = regex.compile(r"\w+(?:['’]\w+)*")
_PIECE = regex.compile(rf"\s*(?:{_WORD.pattern}|\S)")
_QUOTE = regex.compile(r"(?<!\w)\p{Quotation_Mark}|\p{Quotation_Mark}(?!\w)")
_NAME = regex.compile(r"(?<=[\p{L},] +)\p{Lu}\p{Ll}[\p{L}\p{M}]*")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*|[%\p{Sc}]")
_STRAY = regex.compile(r"[\"“”«»<>*#|\[\]{}!！\n\ufffd]")
_SPARE, _LINKS = {"it", "of", "the"}, {"which", "while"}
"""All that an edit may drop, and the longer words that it may add. Only English is reworded."""
_ARTICLES = {"a", "an", "the"}
_OTHERS = {"he", "him", "his", "she", "her", "they", "them", "their"}
_PERSONS = {"i", "me", "my", "we", "us", "our", *_OTHERS}
"""Short as they are, it may bring in none of these: the model reads “ur story” as “my story”."""
_WEIGHTY = {"no", "not", "all", "very", "only", "just", "even", "ever", "also", "must", "may", "will", "can"}
"""Nor may these come or go, which make a thing more or less so."""
_RELATIONS = {"with", "for", "from", "by"}
"""Nor may these go: to work with someone isn't to work for them."""
_NOT = regex.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|ca|wo)nt\b|\b(can)not\b"
)
_UNSAID = regex.compile(r"\bi (?=(?:feel|think|guess|believe|hope|wish|agree)\b)|\b(?:um|uh|erm)\b")
"""Hesitation, and the only subject that these verbs can have: “feel like” may become “I feel like”."""
_SURELY_A_SLIP = 7
"""Shorter words often differ by one letter and mean another thing, as "scared" and "scarred" do."""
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
    added, lost = _unmatched(after, before + asked), _unmatched(before, after)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    dropped = [
        word
        for _, start, end, first, last in changes
        if end - start > last - first
        for word in _unmatched(before[start:end], after[first:last])
        if word not in after and word not in _SPARE
    ]
    broken = {
        "adds a word": not all(is_small(word) or word in _LINKS for word in added),
        "loses a word": not all(map(is_small, lost + dropped)) or (dropped and not question),
        # Who did it may stand in an earlier sentence, which neither the editor nor its checker sees.
        "says who": not question and _opens_anew(before, after),
        "changes who": _OTHERS.intersection(after) - {*before, *asked} if question else _PERSONS & set(added),
        "changes the weight": not question and _WEIGHTY.intersection(added + lost),
        "changes a relation": _RELATIONS.intersection(lost),
        # The model reads “somebody help him” as “somebody helped him”, and finds that it means the same.
        "changes when": tell_of_the_past(after) and not tell_of_the_past(before + asked),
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


def is_close(said: str, edit: str) -> bool:
    """Whether every word stays in its place, in some form or spelling, and only articles come or go."""
    before, after = _words(said), _words(edit)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    pairs = [(before[start:end], after[first:last]) for _, start, end, first, last in changes]
    return all({*_unmatched(old, new), *_unmatched(new, old)} <= _ARTICLES for old, new in pairs)


def borrowed(said: str, edit: str, question: str) -> list[str]:
    """The words that `edit` takes from the question."""
    asked = text.folded(question)
    return [word for word in _unmatched(text.folded(edit), text.folded(said)) if word in asked]


def takes_up(said: str, edit: str, question: str) -> bool:
    """Whether `edit` says what was asked about: it borrows that, or the person had repeated it."""
    shared = {word for word in text.folded(edit) if len(word) > SMALL} & set(text.folded(question))
    return any(len(word) >= SMALL for word in borrowed(said, edit, question)) or len(shared) >= _REPEATED


def in_part(said: str, edit: str) -> str:
    """`edit`, without each change that is a fault by itself, or that drops or brings in a passage."""
    typed, edited = _PIECE.findall(f" {said}"), _PIECE.findall(f" {edit}")
    before, after = (
        ["".join(text.folded(each)) or each.strip() for each in side] for side in (typed, edited)
    )
    kept, refused = "", False
    for kind, start, end, first, last in _changes(before, after):
        old, new = "".join(typed[start:end]), "".join(edited[first:last])
        gone, come = text.folded(old), text.folded(new)
        alone = "".join([*typed[:start], new, *typed[end:]])
        doubled = gone and gone in (before[start - 1 : start], before[end : end + 1])
        balanced = len(come) <= len(gone) + 1 and bool(come or doubled or (new and not gone))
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
    is_slip = is_alike if boldly else _is_slip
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


def stressed(said: str, edit: str) -> str:
    """`edit`, with the capitals of each word that the person set off by them, as in “I told him TWICE”."""
    typed = _WORD.findall(said)
    loud = {word.lower() for word in typed if len(word) > 1 and word.isupper() and not said.isupper()}
    places = {low: iter([word for word in typed if word.lower() == low]) for low in loud}

    def restored(word: regex.Match[str]) -> str:
        own: str = next(places.get(word[0].lower(), iter(())), "")
        return own if own.isupper() else word[0]

    return _WORD.sub(restored, edit)


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """As difflib gives them, but a respelling at either end of a change is one by itself."""
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        tail = []
        while kind == "replace" and min(end - start, last - first) > 1:
            if is_alike(before[start], after[first]):
                yield kind, start, start + 1, first, first + 1
                start, first = start + 1, first + 1
            elif is_alike(before[end - 1], after[last - 1]):
                tail.append((kind, end - 1, end, last - 1, last))
                end, last = end - 1, last - 1
            else:
                break
        yield kind, start, end, first, last
        yield from reversed(tail)


def _words(passage: str) -> list[str]:
    """With “didn't” as two words, and without what goes without saying."""
    return _UNSAID.sub("", _NOT.sub(r"\1\2 not", " ".join(text.folded(passage)))).split()


def _opens_anew(before: list[str], after: list[str]) -> bool:
    """As “They said they left” does, for “said they left”."""
    first = after[0] if after else "it"
    if first in _PERSONS and first in before and before[0] != first:
        return after.count(first) > before.count(first) or first not in before[:_OPENING]
    return _unmatched(after[:2], [*before[:_OPENING], "it"])[:1] == [first]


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
        if n not in split and word not in known and not any(is_alike(word, other) for other in others)
    ]
