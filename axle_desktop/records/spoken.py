"""A session's spoken answers, and what researchers have written down from their recordings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from axle_desktop.records import entries
from axle_desktop.records import events as ev
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.passages import Source, passage_key, source_of
from axle_desktop.records.session import Session
from axle_desktop.study.kinds.base import LONGEST_TEXT

OWN_TEXT = "text"
"""The key of an event's own text, as against its answers to a study's questions."""


class Transcript(entries.Revised):
    """What a researcher heard in a recording. It stands beside the participant's text."""

    topic = "transcript"
    passage: Annotated[str, Field(max_length=500)]
    text: Annotated[str, Field(max_length=LONGEST_TEXT)]


@dataclass(frozen=True)
class SpokenAnswer:
    passage: str
    """Its key within the session, as `passages` gives it."""
    text: str
    """What the participant confirmed. Empty if it was only recorded."""
    how: ev.Spoken


def text_of(event: ev.Event, key: str) -> str:
    """One answer of an event, or nothing."""
    if isinstance(event, ev.Answering | ev.Described):
        return str((event.demographics if isinstance(event, ev.Described) else event.answers).get(key, ""))
    return getattr(event, OWN_TEXT, None) or ""


def answers(session: Session) -> Iterator[SpokenAnswer]:
    turn = 0
    for event in session.events:
        turn += isinstance(event, ev.Answered)
        for how in event.spoken:
            match event:
                case ev.Answered():
                    key = passage_key(Source.ANSWER, turn)
                case ev.NarrativeReviewed():
                    key = passage_key(Source.NARRATIVE)
                case ev.Reflected():
                    key = passage_key(Source.REFLECTION)
                case ev.Described():
                    key = f"demographics.{how.answer}"
                case _:
                    key = passage_key(source_of(how.answer), getattr(event, "item", ""))
            yield SpokenAnswer(key, text_of(event, how.answer), how)


def recordings(session: Session) -> list[ev.Recording]:
    return [each for event in session.events for how in event.spoken for each in how.recordings]


def transcripts(ledgers: Iterable[Ledger]) -> dict[tuple[str, str], Transcript]:
    """By session and passage, the latest."""
    read = entries.read(ledgers, Transcript)
    return entries.standing(((session, each.passage), each) for session, each in read)


def together(modes: Iterable[str]) -> str | None:
    """The mode of several answers."""
    found = set(modes)
    return ev.Mode.BOTH.value if len(found) > 1 else next(iter(found), None)


def mode(event: ev.Event, keys: Iterable[str]) -> str | None:
    """How those of an event's answers were given, together with any others that were spoken."""
    modes = {key: ev.Mode.TYPED for key in keys if text_of(event, key)}
    return together(each.value for each in (modes | {how.answer: how.mode for how in event.spoken}).values())
