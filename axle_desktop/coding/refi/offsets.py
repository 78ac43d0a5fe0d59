"""Finding a selection's words. Programs count an emoji as one or two, and a line's end as one or two."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import accumulate, product

from axle_desktop.coding.refi.parsing import Selection

Span = tuple[int, int]
Counting = tuple[bool, bool]
"""Whether a character outside the basic plane counts twice, and whether a carriage return counts."""


class Ruler:
    """Turns a source's offsets into places in its text with bare line feeds."""

    def __init__(self, written: str) -> None:
        self.text = written.replace("\r\n", "\n")
        wide, returns = max(written, default="") > "\uffff", len(written) > len(self.text)
        self._offsets: dict[Counting, list[int] | range] = {}
        for twice, counted in product((False, True), repeat=2):
            sizes = (
                1 + (twice and each > "\uffff") + (counted and returns and each == "\n") for each in self.text
            )
            plain = not ((twice and wide) or (counted and returns))
            self._offsets[twice, counted] = range(len(self.text) + 1) if plain else [0, *accumulate(sizes)]

    def readings(self, selection: Selection, exported: Collection[Span]) -> dict[Counting, Span]:
        """The ways of counting that fit a selection best, each with the span that it gives.

        A span fits best if it is one that was `exported` or has the selection's name as its words, and next
        if it cuts no word.
        """
        spans = {}
        for counting, offsets in self._offsets.items():
            start, end = (bisect_left(offsets, each) for each in (selection.start, selection.end))
            if start < end < len(offsets) and (offsets[start], offsets[end]) == (
                selection.start,
                selection.end,
            ):
                spans[counting] = start, end

        def fit(span: Span) -> tuple[bool, bool, bool]:
            named = self.text[slice(*span)].split() == selection.name.split() != []
            return named, span in exported, self._is_whole(*span)

        best = max(map(fit, spans.values()), default=None)
        return {counting: span for counting, span in spans.items() if fit(span) == best}

    def _is_whole(self, start: int, end: int) -> bool:
        words = self.text[start:end]
        cut = any(0 < at < len(self.text) and self.text[at - 1 : at + 1].isalnum() for at in (start, end))
        return words == words.strip() and not cut


def usual(readings: Iterable[dict[Counting, Span]]) -> set[Counting]:
    """The ways of counting that fit the most of a project's selections."""
    votes = Counter(counting for each in readings for counting in each)
    return {counting for counting, count in votes.items() if count == max(votes.values())}


def settle(readings: dict[Counting, Span], usual_ways: Collection[Counting]) -> Span | None:
    """The one span that the evidence points to, if there is one."""
    spans = set(readings.values())
    if len(spans) > 1:
        spans = {span for counting, span in readings.items() if counting in usual_ways}
    return spans.pop() if len(spans) == 1 else None
