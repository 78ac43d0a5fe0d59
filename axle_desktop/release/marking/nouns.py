"""Proper nouns, told by their capitals and by the words before them. It needs no model."""

from collections.abc import Collection, Iterator

import regex

from axle_desktop.release.marking import words
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.redactions import Category

_OPENS = regex.compile(r"(?r)(?:^|[.!?…:\n¿¡]|[\"“‘(]|\s')[\s\"“”‘’'()*-]*")
_CUES = {
    "before_employer": Category.EMPLOYER,
    "before_place": Category.PLACE,
    "before_name": Category.NAME,
    "titles": Category.NAME,
}


def cue(text: str, start: int) -> Category | None:
    """The kind of detail that the two words before this place announce, if any."""
    before = [words.plain(each) for each in words.WORD.findall(text[max(start - 40, 0) : start])[-2:]]
    cues = {" ".join(before), *before[-1:]}
    return next((kind for name, kind in _CUES.items() if cues & words.lists()[name]), None)


def proper_nouns(text: str, function_words: Collection[str], *, english: bool) -> Iterator[Mark]:
    found, lists = list(words.WORD.finditer(text)), words.lists()
    plain = [words.plain(each[0]) for each in found]

    def continues(place: int, particles: int = 2) -> bool:
        if place >= len(found) or text[found[place - 1].end() : found[place].start()] not in (" ", "-"):
            return False
        if found[place][0][0].isupper():
            return plain[place] not in function_words and plain[place].partition("'")[0] != "i"
        return particles > 0 and plain[place] in lists["particles"] and continues(place + 1, particles - 1)

    def begins(place: int, *, cued: bool) -> bool:
        word, small = found[place][0], plain[place]
        if len(small) < 2 or small in lists["titles"] or small.partition("'")[0] == "i":
            return False
        titled = place > 0 and plain[place - 1] in lists["titles"]
        opens = not titled and bool(_OPENS.match(text, 0, found[place].start()))
        if word[0].isupper() and not opens:
            shouted = word.isupper() and words.is_everyday(small)
            return cued or not (shouted or (small in function_words and not words.is_proper(small)))
        if not english or small in function_words or words.is_everyday(small):
            return False
        return word[0].isupper() or cued or words.is_proper(small)

    place = 0
    while place < len(found):
        first, kind = place, cue(text, found[place].start())
        place += 1
        if not begins(first, cued=bool(kind)):
            continue
        while continues(place):
            place += 1
        if kind is None and first and plain[first - 1] in lists["near_place"]:
            kind = Category.PLACE
        if plain[place - 1] in lists["streets"]:
            kind = Category.PLACE
        elif not lists["organisations"].isdisjoint(plain[first:place]):
            kind = Category.EMPLOYER
        yield Mark(found[first].start(), found[place - 1].end(), kind or Category.NAME)


def introduced(text: str) -> Iterator[Mark]:
    """Names that follow a word such as `friend`, and that only look like everyday words, as `jamal` does."""
    for each in words.WORD.finditer(text):
        small = words.plain(each[0])
        if (
            small.endswith(("al", "er"))
            and not words.is_listed(small)
            and cue(text, each.start()) is Category.NAME
        ):
            yield Mark(each.start(), each.end(), Category.NAME)
