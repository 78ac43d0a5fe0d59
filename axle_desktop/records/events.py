"""The events of a session. `None` in a participant's answer means that they declined to give it."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from axle_desktop import text
from axle_desktop.study.kinds.base import Answers, Value
from axle_desktop.study.terms import Move

Seconds = Annotated[float, Field(ge=0, le=1e9)]


class Flag(StrEnum):
    HELPED = "helped"
    INTERRUPTED = "interrupted"
    DISTRESSED = "distressed"


class Record(BaseModel):
    """Anything stored. Unknown fields are refused, so that no reader drops what it can't understand."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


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


class Sentence(Record):
    text: str
    answer: int | None = None
    """The answer that it rests on, counted from 0. Unknown only in imported sessions."""
    source: Literal["model", "verbatim"]
    paragraph: int = 0
    question: str = ""
    """The question that is shown before it, because it can't be understood alone."""
    unedited: str = ""
    """The person's own sentence, if the model changed it. They can have it back."""
    unedited_question: str = ""
    """The question that their own sentence needs before it, if the model's took words from that."""

    @property
    def shown(self) -> str:
        return f"[{self.question}] {self.text}" if self.question else self.text

    @property
    def is_edited(self) -> bool:
        return self.unedited not in ("", self.text)

    @property
    def undone(self) -> Self:
        own = {
            "text": self.unedited,
            "source": "verbatim",
            "question": self.question or self.unedited_question,
        }
        return self.model_copy(update=own) if self.is_edited else self

    @property
    def changes(self) -> list[tuple[int, int]]:
        """Where the model's words and marks stand in `shown`."""
        lead = len(self.shown) - len(self.text)
        spans = text.changed_spans(self.unedited, self.text) if self.is_edited else []
        return [(lead + start, lead + end) for start, end in spans]


def _under_their_questions(sentences: Iterable[Sentence]) -> tuple[Sentence, ...]:
    """A question that any sentence of an answer needs stands before them all."""
    placed: list[Sentence] = []
    for _, [first, *rest] in groupby(sentences, lambda sentence: sentence.answer):
        question = next((each.question for each in (first, *rest) if each.question), "")
        placed.append(first.model_copy(update={"question": question}))
        placed += (each.model_copy(update={"question": ""}) for each in rest)
    return tuple(placed)


class LeftOut(Record):
    """A sentence taken as an aside to the interviewer, such as a refusal. The person can put it back."""

    text: str
    answer: int
    before: int
    """How many of the narrative's sentences come before its place."""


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
        return self.model_copy(update={"sentences": _under_their_questions(sentences)})

    def put_back(self, number: int) -> Self:
        """This draft with the left-out sentence of that index in its place again."""
        back = self.left_out[number]
        before, after = self.sentences[: back.before], self.sentences[back.before :]
        beside = [each for each in after[:1] if each.answer == back.answer] or [*before[-1:], *after[:1]]
        paragraph = beside[0].paragraph if beside else 0
        sentence = Sentence(text=back.text, answer=back.answer, source="verbatim", paragraph=paragraph)
        later = (each.model_copy(update={"before": each.before + 1}) for each in self.left_out[number + 1 :])
        sentences = _under_their_questions((*before, sentence, *after))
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
