"""A mark: a stretch of text that may identify someone."""

from dataclasses import dataclass

from axle_desktop.release.redactions import Category


@dataclass(frozen=True, order=True)
class Mark:
    """A stretch of text, in code points from 0, that may identify someone."""

    start: int
    end: int
    kind: Category

    def touches(self, start: int, end: int) -> bool:
        """Whether a selection overlaps it or, if the selection is empty, stands in it."""
        return self.start < max(end, start + 1) and self.end > start
