"""A file as rows of text, which can be gone through more than once without being held in memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

from axle_desktop import files
from axle_desktop.study.problems import Problem

LARGEST_FILE = 500 * files.MB
MOST_ROWS = 500_000
MOST_COLUMNS = 200
HEAD = 200
"""How many rows are looked at to find the headings and to guess what the columns hold."""

Recognise = Callable[[Sequence[str]], int]
"""How many of a row's cells are headings that the caller knows."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet would show it, from 1. In JSON, the record's."""
    cells: list[str]
    doubts: Mapping[int, str] = MappingProxyType({})
    """By column from 0: why a cell can't be taken as text."""
    fault: str = ""
    """Why the row couldn't be read at all."""
    hidden: bool = False

    @property
    def filled(self) -> bool:
        return bool(self.fault) or any(cell.strip() for cell in self.cells)


@dataclass
class Table:
    rows: Callable[[], Iterator[Row]]
    """Those that hold anything. It raises BadInput if the rest of the file can't be read."""
    delimiter: str = ""
    quoted_by_hand: bool = False
    """Whether a stray quote could have made one cell of several rows."""
    keyed: bool = False
    """Whether the first row is certainly the headings."""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.rows(), HEAD))

    def recognised(self, recognise: Recognise) -> int:
        return max((recognise(row.cells) for row in self.head), default=0)
