"""Mending a run-on sentence part by part, since one wrong change would otherwise cost all the sound ones."""

from collections.abc import Callable
from itertools import pairwise

import regex

from axle_desktop import text

LONGEST_WORDS = 45
_SHORTEST_WORDS = 10
_COMMA = regex.compile(r"\p{Terminal_Punctuation}\W*$")
_SEAM = regex.compile(r"(?r)\W*$")
_I = regex.compile(r"I\b")


def parts(sentence: str) -> list[str]:
    """Each is cut at the comma nearest its middle, if it has one. Joined, they are the sentence."""
    words = text.word_spans(sentence)
    if len(words) <= LONGEST_WORDS:
        return [sentence]
    middle = words[len(words) // 2][0]
    gaps = pairwise(words[_SHORTEST_WORDS - 1 : 1 - _SHORTEST_WORDS])
    commas = (start for (before, _), (start, _) in gaps if _COMMA.search(sentence[before:start]))
    cut = min(commas, key=lambda start: abs(start - middle), default=middle)
    return parts(sentence[:cut]) + parts(sentence[cut:])


def mended(sentence: str, mend: Callable[[str], str]) -> str:
    """`mend` takes each part for a whole sentence, so the places where they meet stay as they were typed."""
    typed, whole = parts(sentence), ""
    for place, part in enumerate(typed, 1):
        words = part if place == len(typed) else _SEAM.sub("", part, 1)
        edit = mend(words) if words else ""
        if whole and words[:1].islower() and not _I.match(edit):
            edit = edit[:1].lower() + edit[1:]
        whole += edit if place == len(typed) else _SEAM.sub("", edit, 1) + part.removeprefix(words)
    return whole
