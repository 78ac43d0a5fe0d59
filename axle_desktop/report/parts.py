"""What a report is made of. The HTML page and the app's results page both show these parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from axle_desktop.analysis.findings import Findings


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "warning", "paste"] = "plain"


@dataclass(frozen=True)
class Finding:
    headline: str
    evidence: str
    caveat: str = ""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    name: str
    """Its file's name, without an ending."""
    caption: str
    shown: pd.DataFrame
    """Rounded and worded for reading. A column named `Group|Name` is headed in two rows."""
    data: pd.DataFrame | None = None
    """What is saved, unrounded, if that differs from what is shown."""
    note: str = ""
    labels: int = 1
    """How many columns, from the left, hold words and not figures."""
    marked: Sequence[bool] = ()
    """The rows to draw attention to."""


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    description: str
    """What it shows, for somebody who can't see it."""
    draw: Callable[[Figure], None]
    height: float = 3.0
    """In inches, at the page's width."""
    column_height: float | None = None
    """In inches, at the width of one of a journal's columns; `None` if it needs the whole page."""


Block = Paragraph | Finding | Heading | Table | Chart
B = TypeVar("B", bound=Block)


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]

    @classmethod
    def of(cls, id: str, title: str, blocks: Iterable[Block]) -> Self:
        """Without the tables that have nothing in them."""
        return cls(id, title, [each for each in blocks if not (isinstance(each, Table) and each.shown.empty)])


@dataclass(frozen=True)
class Addition:
    """Further sections, and the numbers behind them, from outside the main analysis."""

    sections: Sequence[Section]
    findings: Findings = field(default_factory=Findings)


@dataclass(frozen=True)
class Report:
    title: str
    facts: Sequence[tuple[str, str]]
    """A few figures for the top of the page, each with what it counts."""
    sections: Sequence[Section]
    findings: Findings
    kind: str = "Results"

    def blocks(self, kind: type[B]) -> Iterator[B]:
        return (block for section in self.sections for block in section.blocks if isinstance(block, kind))
