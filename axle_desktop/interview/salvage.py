"""Taking the sound parts of an edit that can't be taken whole."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import regex

from axle_desktop import text
from axle_desktop.interview.fidelity import NAME, brings_in, drops_an_apostrophe, faults
from axle_desktop.interview.lexicon import WORD, is_alike, is_known, is_one_key_off, meant

_PIECE = regex.compile(rf"\s*(?:{WORD.pattern}|\S)")
_HURRIED = regex.compile(
    r"(?i)(?<![\w.'’-])(?|(i)(m|ve)|((?:do|does|did|is|was|were|have|would|could|ca|wo)n)(t)"
    r"|(that|there|she)(s)|(you|they)(re|ve))\b(?![.'’-]\w)"
)
"""What can only be a contraction without its apostrophe. “Its”, “id” and “well” are words too."""
_LITTLE_I = regex.compile(r"(?<![\w.(-])i\b(?!\)|[.-]\w)")
_ARTICLE = regex.compile(r"\b(an?) (\w+)")
_NEAR = 2
"""A small word or a mark that comes in so near to one that the edit drops is that one, moved."""


def in_part(said: str, edit: str) -> str:
    """`edit`, without each change that is unsound by itself, or is half of one that is."""
    typed, edited = _PIECE.findall(f" {said}"), _PIECE.findall(f" {edit}")
    before, after = (
        ["".join(text.folded(each)) or each.strip() for each in side] for side in (typed, edited)
    )
    changes = list(_changes(before, after))

    def is_unsound(start: int, end: int, first: int, last: int) -> bool:
        old, new = "".join(typed[start:end]), "".join(edited[first:last])
        gone, come = text.folded(old), text.folded(new)
        alone = "".join([*typed[:start], new, *typed[end:]])
        doubled = gone and gone in (before[start - 1 : start], before[end : end + 1])
        balanced = len(come) <= len(gone) + 1 and bool(come or doubled or (new and not gone))
        # A word from elsewhere in the sentence is half of a move, and the other half may be refused.
        return brings_in(old, new) or not balanced or bool(faults(said, alone))

    unsound = [span for kind, *span in changes if kind != "equal" and is_unsound(*span)]
    staying = {place: before[place] for start, end, *_ in unsound for place in range(start, end)}

    def is_half(start: int, end: int, first: int, last: int) -> bool:
        """As the “was” of “was always was” is, or a form that fits only the new neighbour: “be it's”."""
        moved = any(staying.get(place) in after[first:last] for place in range(start - _NEAR, end + _NEAR))
        leans = any(staying.get(place, "").isalpha() for place in (start - 1, end))
        return moved or (leans and end - start == 1 and is_known(before[start]))

    kept, refused = "", False
    for kind, *span in changes:
        start, end, first, last = span
        old, new = "".join(typed[start:end]), "".join(edited[first:last])
        if kind != "equal":
            refused = span in unsound or is_half(*span)
            kept += old if refused else new
        elif refused and before[start] != "i":  # A capital here may belong to a change that wasn't taken.
            kept += "".join([typed[start], *edited[first + 1 : last]])
        else:  # After a change that wasn't taken, the typed space stays.
            kept += f" {new.lstrip()}" if refused and old[0].isspace() else new
    return kept.strip()


def respelled(said: str, edit: str) -> str:
    """`said`, with the words of `edit` that mend only capitals, accents or one letter of a long word."""
    typed, edited = list(WORD.finditer(said)), list(WORD.finditer(edit))
    names = set(NAME.findall(said))
    before, after = (["".join(text.folded(word[0])) for word in words] for words in (typed, edited))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        if end - start != last - first:
            continue
        for old, new in reversed(list(zip(range(start, end), range(first, last), strict=True))):
            word, other = typed[old], edited[new]
            if word[0] in names or drops_an_apostrophe(word[0], other[0]):
                continue
            if kind == "equal" or is_one_key_off(before[old], after[new]):
                # The edit may begin its sentences elsewhere, so only a name or “I” takes its capital.
                keeps = word[0] == "i" or not word[0].islower() or NAME.match(edit, other.start())
                mended = other[0] if keeps else other[0].lower()
                said = said[: word.start()] + mended + said[word.end() :]
    return said


def spelt_out(said: str, edit: str) -> str:
    """`said`, with each word that is no English spelt as `edit` spells it, wherever that has moved it."""
    offered = text.folded(edit)
    return WORD.sub(
        lambda word: word[0] if word[0] in offered or not word[0].islower() else meant(word[0], offered), said
    )


def unhurried(said: str, edit: str) -> str:
    """`said`, with its apostrophes, “an” and a capital “I”. What `edit` left may be in another language."""
    left, articles = WORD.findall(edit), {found[2]: found[0] for found in _ARTICLE.finditer(edit)}
    said = _ARTICLE.sub(lambda found: articles.get(found[2], found[0]), said)
    said = _HURRIED.sub(lambda word: word[0] if word[0] in left else f"{word[1]}'{word[2]}", said)
    return said if "i" in left else _LITTLE_I.sub("I", said)


def stressed(said: str, edit: str) -> str:
    """`edit`, with the capitals of each word that the person set off by them, as in “I told him TWICE”."""
    typed = WORD.findall(said)
    loud = {word.lower() for word in typed if len(word) > 1 and word.isupper() and not said.isupper()}
    places = {low: iter([word for word in typed if word.lower() == low]) for low in loud}

    def restored(word: regex.Match[str]) -> str:
        own: str = next(places.get(word[0].lower(), iter(())), "")
        return own if own.isupper() else word[0]

    return WORD.sub(restored, edit)


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """As difflib gives them, but a respelling at either end of a change is one by itself."""
    for kind, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        tail = []
        while kind == "replace" and min(end - start, last - first) > 1:
            if before[start] + before[start + 1] == after[first]:
                yield kind, start, start + 2, first, first + 1
                start, first = start + 2, first + 1
            elif is_alike(before[start], after[first]):
                yield kind, start, start + 1, first, first + 1
                start, first = start + 1, first + 1
            elif is_alike(before[end - 1], after[last - 1]):
                tail.append((kind, end - 1, end, last - 1, last))
                end, last = end - 1, last - 1
            else:
                break
        yield kind, start, end, first, last
        yield from reversed(tail)
