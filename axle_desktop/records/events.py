"""The events of a session. `None` in a participant's answer means that they declined to give it."""

from enum import StrEnum
from itertools import groupby
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from axle_desktop import text
from axle_desktop.study.terms import Arm, Move

Seconds = Annotated[float, Field(ge=0, le=1e9)]


class Stage(StrEnum):
    CONSENT = "consent"
    INTRODUCTION = "introduction"
    DISCLOSURE = "disclosure"
    VIGNETTE = "vignette"
    INTERVIEW = "interview"
    NARRATIVE = "narrative"
    REREAD = "reread"
    ITEMS = "items"
    REFLEXIVITY = "reflexivity"
    BACKGROUND = "background"
    DEBRIEF = "debrief"
    DONE = "done"


class Flag(StrEnum):
    HELPED = "helped"
    INTERRUPTED = "interrupted"
    DISTRESSED = "distressed"


class Record(BaseModel):
    """Anything stored. Unknown fields are refused, so that no reader drops what it can't understand."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


class BaseEvent(Record):
    at: str = ""
    """The laptop's clock, for information. Nothing is ordered or timed by it."""
    seconds: Seconds = 0.0
    """Time on the page that this event submits, without breaks, sleep or time closed."""


class Started(BaseEvent):
    """Consent was given and the arm drawn. Always the first event."""

    kind: Literal["started"] = "started"
    receipt: str
    study_version: str
    app_version: str
    site: str
    scenario: str
    arm: Arm
    stratum: str | None = None
    model_name: str | None = None
    model_hash: str | None = None
    practice: bool = False


class Imported(BaseEvent):
    """The session was run with another tool, which gave the person an id and timed the whole sitting."""

    kind: Literal["imported"] = "imported"
    source: str
    total_seconds: Seconds | None = None


class Read(BaseEvent):
    """A page that asks for nothing was read."""

    kind: Literal["read"] = "read"
    stage: Stage


class Disclosed(BaseEvent):
    kind: Literal["disclosed"] = "disclosed"
    connection: str | None = None
    duration: str | None = None
    description: str | None = None


class Asked(BaseEvent):
    """What the interviewer said: the opening question, a later one, or the closing line."""

    kind: Literal["asked"] = "asked"
    text: str
    move: Move | None = None
    """Unknown only in imported sessions."""
    axis: str | None = None
    source: Literal["model", "retry", "scripted", "fixed"]
    wait_s: Seconds = 0.0


class Answered(BaseEvent):
    kind: Literal["answered"] = "answered"
    text: str | None = None


class InterviewEnded(BaseEvent):
    kind: Literal["interview_ended"] = "interview_ended"
    reason: Literal["closed", "finished_early", "declined"]


class Sentence(Record):
    text: str
    answer: int | None = None
    """The answer that it rests on, counted from 0. Unknown only in imported sessions."""
    source: Literal["model", "verbatim"]
    paragraph: int = 0


class NarrativeDrafted(BaseEvent):
    kind: Literal["narrative_drafted"] = "narrative_drafted"
    sentences: tuple[Sentence, ...] = ()
    short: bool = False
    wait_s: Seconds = 0.0

    @property
    def text(self) -> str:
        paragraphs = groupby(self.sentences, lambda sentence: sentence.paragraph)
        return "\n\n".join(text.join_sentences(each.text for each in group) for _, group in paragraphs)


class NarrativeReviewed(BaseEvent):
    kind: Literal["narrative_reviewed"] = "narrative_reviewed"
    decision: Literal["accepted", "edited", "rejected"]
    text: str | None = None
    """The participant's version, when they edited the draft."""


class Labelled(BaseEvent):
    """One item. A declined item has no harm label; harm and resonance count from 1."""

    kind: Literal["labelled"] = "labelled"
    item: str
    harm: int | None = None
    target: str | None = None
    rationale: str | None = None
    resonance: int | None = None
    panel_seconds: Seconds | None = None
    """How long the narrative panel was open; `None` when there was no panel."""
    panel_toggles: int = 0
    highlighted: str | None = None
    """The narrative's sentence that was highlighted beside the item."""


class SittingEnded(BaseEvent):
    """The participant will go on another day."""

    kind: Literal["sitting_ended"] = "sitting_ended"


class SittingBegan(BaseEvent):
    kind: Literal["sitting_began"] = "sitting_began"


class ItemsEnded(BaseEvent):
    """The participant left the remaining items of a study that allows several sittings."""

    kind: Literal["items_ended"] = "items_ended"


class CardReference(Record):
    item: str
    others: tuple[str, ...] = ()
    """The sessions whose labels were shown. None, when there was nobody to compare with."""


class CardsShown(BaseEvent):
    kind: Literal["cards_shown"] = "cards_shown"
    cards: tuple[CardReference, ...] = ()


class Reflected(BaseEvent):
    kind: Literal["reflected"] = "reflected"
    text: str | None = None


class Described(BaseEvent):
    """The screener, where the host didn't know the stratum, and the optional demographic questions."""

    kind: Literal["described"] = "described"
    stratum: str | None = None
    demographics: dict[str, str] = Field(default_factory=dict)


class Debriefed(BaseEvent):
    kind: Literal["debriefed"] = "debriefed"
    shared_items: tuple[str, ...] = ()
    quotable: bool = False


class Stopped(BaseEvent):
    """The participant stopped early and left what they had given."""

    kind: Literal["stopped"] = "stopped"


class Flagged(BaseEvent):
    kind: Literal["flagged"] = "flagged"
    flag: Flag
    on: bool = True


Event = Annotated[
    Started
    | Imported
    | Read
    | Disclosed
    | Asked
    | Answered
    | InterviewEnded
    | NarrativeDrafted
    | NarrativeReviewed
    | Labelled
    | SittingEnded
    | SittingBegan
    | ItemsEnded
    | CardsShown
    | Reflected
    | Described
    | Debriefed
    | Stopped
    | Flagged,
    Field(discriminator="kind"),
]
EVENTS: TypeAdapter[tuple[Event, ...]] = TypeAdapter(tuple[Event, ...])
