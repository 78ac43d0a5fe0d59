"""The ledger entries of coding. Those that hold or derive from a person's words go under their session."""

from typing import Annotated

from pydantic import Field

from axle_desktop.coding.codebook import Codebook, Name
from axle_desktop.records.entries import Entry, Revised
from axle_desktop.records.events import Record
from axle_desktop.records.passages import Source

MOST_MEMO = 5_000
ALWAYS_LATER = (Source.TRANSCRIPT, Source.NARRATIVE, Source.CARRYOVER)
"""The kinds of unit that tell a coder about the person, and so wait for the later pass in any study."""
Codes = tuple[str, ...]


class CodebookRevised(Revised):
    topic = "codebook"
    codebook: Codebook


class Sample(Revised):
    """Names the sample in use. Its units are filed with the sample's id as their ledgers' author."""

    topic = "sample"
    id: str
    practice: bool = False


class Cell(Record):
    """How many people one arm × stratum × scenario had, and how many were drawn from it."""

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
    per_person: int = 0
    """The most units of a kind that one person gives, as in a pilot; or 0, for all."""
    fresh: bool = False
    """Whether it passed over the people of earlier rounds."""


class Unit(Entry):
    """Something to code, with all that a coder is shown of it."""

    topic = "unit"
    id: str
    kind: str
    """The id of a `UnitKind`."""
    item: str = ""
    text: str
    post: str = ""
    """The item's text."""
    context: str = ""
    """What came before the item."""
    version: str = ""
    """For an item with a picture or a sound: the study version that has it."""
    beside: str = ""
    """The transcript beside a drafted narrative, or the narrative or story beside an answer on an item."""
    shows_arm: bool = False
    """Whether it is of a kind that only some arms have."""

    @property
    def later(self) -> bool:
        """Whether it waits until the blind pass is done."""
        return self.shows_arm or self.kind in ALWAYS_LATER


class Invited(Entry):
    """A vault was written for this coder."""

    topic = "invited"
    coder: Name


class Unblinded(Entry):
    """A coder began the later pass, which can show a person's arm."""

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
    codebook_revision: int = 0
    """The revision that the coder had before them. Format 1 didn't record it."""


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
    codebook_revision: int = 0


class Frozen(Entry):
    """The two coders' independent codes for one unit, by dimension, as they stood at a batch."""

    topic = "frozen"
    sample: str
    batch: int
    unit: str
    pairs: dict[str, tuple[Codes, Codes]]
    others: dict[str, dict[str, Codes]] = Field(default_factory=dict)
    """By dimension, and then by coder, the codes of any further coders."""


class Settled(Revised):
    """The codes that the two coders settled on while reconciling."""

    topic = "settled"
    unit: str
    dimension: str
    codes: Codes
    codebook_revision: int = 0
