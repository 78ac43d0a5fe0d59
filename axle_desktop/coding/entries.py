"""The ledger entries of coding. Those that hold or derive from a person's words go under their session."""

from typing import Annotated

from pydantic import Field

from axle_desktop.coding.codebook import Codebook, Kind, Name
from axle_desktop.records.entries import Entry, Revised
from axle_desktop.records.events import Record

MOST_MEMO = 5_000
Codes = tuple[str, ...]


class CodebookRevised(Revised):
    topic = "codebook"
    codebook: Codebook


class Sample(Revised):
    """The sample in use. Its id is the author of its units' ledgers."""

    topic = "sample"
    id: str
    practice: bool = False


class Cell(Record):
    arm: str
    stratum: str | None
    scenario: str
    available: int
    drawn: int


class Draw(Entry):
    """How a sample was drawn. It never goes to a second coder."""

    topic = "draw"
    sample: str
    seed: int
    per_cell: int
    cells: tuple[Cell, ...]


class Unit(Entry):
    """Something to code, with all that a coder is shown of it."""

    topic = "unit"
    id: str
    kind: Kind
    item: str = ""
    text: str
    post: str = ""
    beside: str = ""
    """The transcript beside a drafted narrative, or the narrative beside a rationale."""


class Invited(Entry):
    """A vault was written for this coder."""

    topic = "invited"
    coder: Name


class Unblinded(Entry):
    """A coder began the later pass, which shows who was in the elicitation arm."""

    topic = "unblinded"
    coder: Name
    sample: str
    codebook_revision: int


class Coded(Revised):
    topic = "code"
    coder: Name
    unit: str
    dimension: str
    codes: Codes


class Memo(Revised):
    topic = "memo"
    coder: Name
    unit: str
    text: Annotated[str, Field(max_length=MOST_MEMO)]


class Reconciling(Entry):
    """Reconciling began or, in a later batch, took in what had been coded since."""

    topic = "reconciling"
    sample: str
    batch: Annotated[int, Field(ge=1, le=10**6)]
    coders: tuple[Name, Name]
    codebook: Codebook


class Frozen(Entry):
    """The two coders' independent codes for one unit, by dimension, as they stood at a batch."""

    topic = "frozen"
    sample: str
    batch: int
    unit: str
    pairs: dict[str, tuple[Codes, Codes]]


class Settled(Revised):
    topic = "settled"
    unit: str
    dimension: str
    codes: Codes
