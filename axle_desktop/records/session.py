"""A session: its events, and the state that follows from them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field

from axle_desktop.records import events as ev
from axle_desktop.records.log import Lines, canonical
from axle_desktop.records.receipt import session_id
from axle_desktop.study.kinds.base import Value
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import STORY

E = TypeVar("E", bound=ev.BaseEvent)
_Name = Annotated[str, Field(max_length=200)]
SessionId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class Status(StrEnum):
    OPEN = "open"
    BETWEEN_SITTINGS = "between sittings"
    STOPPED = "stopped"
    COMPLETE = "complete"


@dataclass(frozen=True)
class Turn:
    """A question and its answer, which is `None` if the participant declined it."""

    question: ev.Asked
    answer: str | None


class Tombstone(ev.Record):
    """All that is left of a withdrawn session. The details are unknown until a vault has met it."""

    session: SessionId
    arm: _Name | None = None
    scenario: _Name | None = None
    stage: _Name | None = None
    """The id of the step that it had reached."""
    practice: bool = False


def event_line(event: ev.Event) -> str:
    """An event's canonical JSON. Defaults are left out, so a field added later changes no hash."""
    fields = event.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    return canonical({"kind": event.kind, **fields})


@dataclass(frozen=True)
class Session:
    events: tuple[ev.Event, ...]

    def __post_init__(self) -> None:
        if len(self.all(ev.Started)) != 1 or not isinstance(self.events[0], ev.Started):
            raise ValueError("a session has one start, as its first event")

    @classmethod
    def from_lines(cls, lines: Lines) -> Self:
        return cls(ev.EVENTS.validate_json(f"[{','.join(lines)}]"))

    @property
    def lines(self) -> Lines:
        return tuple(map(event_line, self.events))

    def all(self, kind: type[E]) -> list[E]:
        return list(self._by_kind.get(kind, ()))

    def last(self, kind: type[E]) -> E | None:
        found: E | None = self._by_kind.get(kind, [None])[-1]
        return found

    @cached_property
    def _by_kind(self) -> dict[type, list[Any]]:
        found: dict[type, list[Any]] = {}
        for event in self.events:
            found.setdefault(type(event), []).append(event)
        return found

    @property
    def start(self) -> ev.Started:
        assert isinstance(self.events[0], ev.Started)
        return self.events[0]

    def seen(self, study: Study) -> Study:
        """The study in this session's language."""
        return in_language(study, self.start.language)

    @cached_property
    def id(self) -> str:
        return session_id(self.start.receipt)

    @property
    def stratum(self) -> str | None:
        """As the host entered it, or else as the participant answered the screener."""
        described = self.last(ev.Described)
        return self.start.stratum or (described.stratum if described else None)

    @property
    def status(self) -> Status:
        if self.last(ev.Debriefed):
            return Status.COMPLETE
        if self.last(ev.Stopped):
            return Status.STOPPED
        if len(self.all(ev.SittingEnded)) > len(self.all(ev.SittingBegan)):
            return Status.BETWEEN_SITTINGS
        return Status.OPEN

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The questions that have been answered or declined."""
        pairs = zip(self.all(ev.Asked), self.all(ev.Answered), strict=False)
        return tuple(Turn(question, answer.text) for question, answer in pairs)

    @property
    def narrative(self) -> str | None:
        """The narrative that the participant stands by, if any."""
        draft, review = self.last(ev.NarrativeDrafted), self.last(ev.NarrativeReviewed)
        if draft is None or review is None or review.decision == "rejected":
            return None
        return (review.text if review.decision == "edited" else draft.text) or None

    def own_words(self, account: str) -> str:
        """A narrative without the questions that stand in it before some replies."""
        draft = self.last(ev.NarrativeDrafted)
        return draft.without_questions(account) if draft else account

    @property
    def answers(self) -> dict[str, Value]:
        """By question id, the answers on all of the person's forms."""
        return {name: value for form in self.all(ev.Filled) for name, value in form.answers.items()}

    @property
    def account(self) -> str | None:
        """The narrative or the person's own story, which stays at hand beside the items."""
        story = next((form.answers.get(STORY) for form in self.all(ev.Filled) if form.form == STORY), None)
        return self.narrative or (story if isinstance(story, str) else None)

    @property
    def labels(self) -> list[ev.Labelled]:
        """One for each item that was answered or declined, attention checks included."""
        return self.all(ev.Labelled)

    @property
    def covered(self) -> tuple[str, ...]:
        """The items that it has labelled or, while it is unfinished, still may."""
        labelled = tuple(label.item for label in self.labels)
        return labelled if self.status in (Status.COMPLETE, Status.STOPPED) else self.start.items or labelled

    @property
    def shared_items(self) -> tuple[str, ...]:
        """The items whose answers may be shown to others. No debrief means none."""
        debrief = self.last(ev.Debriefed)
        return debrief.shared_items if debrief else ()

    @property
    def quotable(self) -> bool:
        debrief = self.last(ev.Debriefed)
        return bool(debrief and debrief.quotable)

    @property
    def flags(self) -> frozenset[ev.Flag]:
        latest = {event.flag: event.on for event in self.all(ev.Flagged)}
        return frozenset(flag for flag, on in latest.items() if on)

    @property
    def seconds(self) -> float | None:
        """The whole session's time, over all its sittings. An imported session may not say."""
        imported = self.last(ev.Imported)
        return imported.total_seconds if imported else sum(event.seconds for event in self.events)
