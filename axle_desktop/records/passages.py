"""A session's free text, piece by piece, for coding, review and export."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.study.schema import Study

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")


class Part(StrEnum):
    DURATION = "duration"
    DESCRIPTION = "description"
    QUESTION = "question"
    ANSWER = "answer"
    DRAFT = "draft"
    NARRATIVE = "narrative"
    RATIONALE = "rationale"
    REFLECTION = "reflection"


_TITLES = {
    Part.DURATION: "How long connected to the topic",
    Part.DESCRIPTION: "Connection to the topic",
    Part.DRAFT: "Narrative as drafted",
}


@dataclass(frozen=True)
class Passage:
    part: Part
    text: str
    """Its lines end in a bare line feed, so that every program counts the same characters."""
    which: str = ""
    """A rationale's item, or a turn's number."""
    post: str = ""
    fixed: bool = False
    """The study's own words, the same for everyone."""

    @property
    def key(self) -> str:
        return f"{self.part}:{self.which}" if self.which else self.part

    @property
    def title(self) -> str:
        return f"{_TITLES.get(self.part, self.part.capitalize())} {self.which}".strip()


def plain(text: str | None) -> str:
    return _LINE_END.sub("\n", text or "").strip()


def passages(session: Session, study: Study) -> list[Passage]:
    """What was declined is left out."""
    return list({each.key: each for each in _every(session, study) if each.text}.values())


def _every(session: Session, study: Study) -> Iterator[Passage]:
    disclosed = session.last(ev.Disclosed) or ev.Disclosed()
    yield Passage(Part.DURATION, plain(disclosed.duration))
    yield Passage(Part.DESCRIPTION, plain(disclosed.description))
    for number, turn in enumerate(session.turns, 1):
        asked = turn.question
        yield Passage(Part.QUESTION, plain(asked.text), str(number), fixed=asked.source == "fixed")
        yield Passage(Part.ANSWER, plain(turn.answer), str(number))
    yield Passage(Part.DRAFT, plain((session.last(ev.NarrativeDrafted) or ev.NarrativeDrafted()).text))
    yield Passage(Part.NARRATIVE, plain(session.narrative))
    posts = {item.id: item.text for item in study.items_of(session.start.scenario)}
    for label in session.labels:
        yield Passage(Part.RATIONALE, plain(label.rationale), label.item, plain(posts.get(label.item)))
    yield Passage(Part.REFLECTION, plain((session.last(ev.Reflected) or ev.Reflected()).text))


def interview(pieces: Iterable[Passage]) -> list[Passage]:
    return [each for each in pieces if each.part in (Part.QUESTION, Part.ANSWER)]


def under_titles(pieces: Iterable[Passage]) -> str:
    return "\n\n".join(f"{each.title}\n{each.text}" for each in pieces)
