"""The events of a session. `None` in a participant's answer means that they declined to give it."""

from enum import StrEnum
from itertools import groupby
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, TypeAdapter

from axle_desktop import text
from axle_desktop.records.base import Record as Record
from axle_desktop.records.sentences import LeftOut as LeftOut
from axle_desktop.records.sentences import Sentence as Sentence
from axle_desktop.records.sentences import laid_out
from axle_desktop.study.kinds.base import Answers, Value
from axle_desktop.study.terms import Move

Seconds = Annotated[float, Field(ge=0, le=1e9)]


class Flag(StrEnum):
    HELPED = "helped"
    INTERRUPTED = "interrupted"
    DISTRESSED = "distressed"


class Mode(StrEnum):
    """How an answer was put into words."""

    TYPED = "typed"
    SPOKEN = "spoken"
    BOTH = "both"


class Recording(Record):
    """A file of a person's voice. This is its only key, so sealing or erasing this does the same to it."""

    name: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$", repr=False)]
    sha256: str = ""
    """Empty until its answer is submitted."""


class Spoken(Record):
    """How one answer was spoken. An answer without this was typed."""

    answer: str
    """The question's key, or `text` for the event's own text."""
    mode: Mode
    seconds: Seconds
    """For how long the microphone was on."""
    model: str = ""
    """Empty if it was only recorded."""
    model_hash: str = ""
    recordings: tuple[Recording, ...] = ()


class BaseEvent(Record):
    at: str = ""
    """The laptop's clock, for information. Nothing is ordered or timed by it."""
    seconds: Seconds = 0.0
    """Time on the page that this event submits, without breaks, sleep or time closed."""
    spoken: tuple[Spoken, ...] = ()


class Started(BaseEvent):
    """Consent was given and the arm drawn. Always the first event."""

    kind: Literal["started"] = "started"
    receipt: str
    study_version: str
    app_version: str
    site: str
    scenario: str
    arm: str
    stratum: str | None = None
    model_name: str | None = None
    model_hash: str | None = None
    practice: bool = False
    language: str = ""
    """The session's, if it isn't the one that the study was written in."""
    reads: tuple[str, ...] = ()
    """The study's other languages that the person says they can read."""
    items: tuple[str, ...] = ()
    """The ids of the items dealt to this person, in order. Empty for the whole pool, as it is listed."""
    witnessed: bool = False
    """Consent was given aloud, before a witness."""
    may_record: bool = False
    """The person agreed, apart from their consent, that recordings of their voice may be kept."""


class Imported(BaseEvent):
    """The session was run with another tool, which gave the person an id and timed the whole sitting."""

    kind: Literal["imported"] = "imported"
    source: str
    total_seconds: Seconds | None = None


class Read(BaseEvent):
    """A page that asks for nothing was read."""

    kind: Literal["read"] = "read"
    stage: str
    """The step's id."""


class Answering(BaseEvent):
    """An event with answers to the study's own questions. Each is a field, named for its question."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Value | None] = Field(init=False)

    @property
    def answers(self) -> dict[str, Value]:
        """By question id. A question that was declined or not asked is absent."""
        return {name: value for name, value in self.__pydantic_extra__.items() if value is not None}

    def with_answers(self, answers: Answers) -> Self:
        own = {name: getattr(self, name) for name in type(self).model_fields}
        given = {name: value for name, value in answers.items() if value is not None}
        return self.model_validate({**given, **own})


class Filled(Answering):
    """A form was filled in. Its kind, and the default `form`, are those of the one form in format 1."""

    kind: Literal["disclosed"] = "disclosed"
    form: str = "disclosure"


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


class NarrativeDrafted(BaseEvent):
    kind: Literal["narrative_drafted"] = "narrative_drafted"
    sentences: tuple[Sentence, ...] = ()
    short: bool = False
    wait_s: Seconds = 0.0
    left_out: tuple[LeftOut, ...] = ()

    @property
    def text(self) -> str:
        paragraphs = groupby(self.sentences, lambda sentence: sentence.paragraph)
        return "\n\n".join(text.join_sentences(each.shown for each in group) for _, group in paragraphs)

    def without_questions(self, narrative: str) -> str:
        """`narrative` is this draft's text, or the person's edit of it."""
        for question in {each.question or each.unedited_question for each in self.sentences} - {""}:
            narrative = narrative.replace(f"[{question}]", "")
        return narrative

    def undo_edit(self, number: int) -> Self:
        """This draft with the sentence of that index in the person's own words."""
        sentences = (each.undone if n == number else each for n, each in enumerate(self.sentences))
        return self.model_copy(update={"sentences": laid_out(sentences)})

    def put_back(self, number: int) -> Self:
        """This draft with the left-out sentence of that index in its place again."""
        back = self.left_out[number]
        sentence = Sentence(text=back.text, answer=back.answer, source="verbatim")
        sentences = laid_out((*self.sentences[: back.before], sentence, *self.sentences[back.before :]))
        later = (each.model_copy(update={"before": each.before + 1}) for each in self.left_out[number + 1 :])
        return self.model_copy(update={"sentences": sentences, "left_out": (*self.left_out[:number], *later)})


class NarrativeReviewed(BaseEvent):
    kind: Literal["narrative_reviewed"] = "narrative_reviewed"
    decision: Literal["accepted", "edited", "rejected"]
    text: str | None = None
    """The participant's version, when they edited the draft."""


class Labelled(Answering):
    """The item form was filled in for one item. A declined item has no answers."""

    kind: Literal["labelled"] = "labelled"
    item: str
    panel_seconds: Seconds | None = None
    """How long the narrative panel was open; `None` when there was no panel."""
    panel_toggles: int = 0
    highlighted: str | None = None
    """The narrative's sentence that was highlighted beside the item."""
    plays: int = 0
    """How often the item's sound was played from its start."""
    revealed: bool = False
    """Whether the person asked to see an item that had a content warning."""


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
    demographics: dict[str, Value] = Field(default_factory=dict)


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
    | Filled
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
