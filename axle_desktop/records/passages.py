"""A session's free text, piece by piece, for coding and release."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import CellType, Question
from axle_desktop.study.schema import Study

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")


class Source(StrEnum):
    """The kinds of text that the app's own stages produce, as against answers to a study's questions."""

    QUESTION = "question"
    ANSWER = "answer"
    DRAFT = "draft"
    NARRATIVE = "narrative"
    REFLECTION = "reflection"
    TRANSCRIPT = "transcript"
    """All of an interview's questions and answers. It is a unit of coding, and never one passage."""
    CARRYOVER = "carryover"
    """An answer on an item, read beside the person's narrative or story. It too is only a unit of coding."""


@dataclass(frozen=True)
class Passage:
    """One piece of text in a session: an answer, an interview question, a narrative or a reflection."""

    source: str
    """A `Source`, or for an answer to one of the study's questions, `source_of` its key."""
    caption: str
    text: str
    """Its lines end in a bare line feed, so that every program counts the same characters."""
    which: str = ""
    """The item's id or the turn's number, where a session has several passages from this source."""
    item: Item | None = None
    fixed: bool = False
    """Whether it is the study's own wording, the same for everyone."""

    @property
    def key(self) -> str:
        return passage_key(self.source, self.which)

    @property
    def title(self) -> str:
        return f"{self.caption} {self.which}".strip()


def passage_key(source: str, which: object = "") -> str:
    """What identifies a passage within its session. Verdicts are stored under it."""
    return f"{source}:{which}" if which else source


def source_of(answer_key: str) -> str:
    """The source of the answers stored under this key: the key itself, unless a `Source` has that name."""
    return f"form.{answer_key}" if answer_key in tuple(Source) else answer_key


def text_fields(question: Question) -> dict[str, str]:
    """By key, the caption of each part of a question's answer that is in the person's own words."""
    return {each.name: each.title for each in question.columns() if each.type is CellType.WORDS}


def plain(text: str | None) -> str:
    """The text with bare line feeds, and no space at either end."""
    return _LINE_END.sub("\n", text or "").strip()


def labels(session: Session, study: Study) -> Iterator[tuple[int, ev.Labelled, Item]]:
    """Each label with its position, from 1, and its item. Attention checks are left out."""
    study = session.seen(study)
    for position, label in enumerate(session.labels, 1):
        if not (item := study.item(label.item)).attention_check:
            yield position, label, item


def passages(
    session: Session,
    study: Study,
    fields: Callable[[Question, bool], Mapping[str, str]] = lambda question, _: text_fields(question),
) -> list[Passage]:
    """Every passage that isn't empty: the forms', the interview's, the items', and then the reflection.

    `fields` names an answer's passages, given its question and whether that is on the item form.
    """
    design = study.design
    on_forms, on_items = (
        {key: caption for each in questions.values() for key, caption in fields(each, about_items).items()}
        for questions, about_items in ((design.form_questions(), False), (design.item_questions(), True))
    )
    found = [*_of_answers(session.answers, on_forms), *_of_interview(session)]
    for _, label, item in labels(session, study):
        found += _of_answers(label.answers, on_items, item)
    reflected = session.last(ev.Reflected) or ev.Reflected()
    found.append(Passage(Source.REFLECTION, "Reflection", plain(reflected.text)))
    return list({each.key: each for each in found if each.text}.values())


def _of_answers(
    answers: Mapping[str, object], captions: Mapping[str, str], item: Item | None = None
) -> Iterator[Passage]:
    """A passage for each key of `captions` that has an answer."""
    for key, caption in captions.items():
        if key in answers:
            yield Passage(source_of(key), caption, plain(str(answers[key])), item.id if item else "", item)


def _of_interview(session: Session) -> Iterator[Passage]:
    for number, turn in enumerate(session.turns, 1):
        fixed = turn.question.source == "fixed"
        yield Passage(Source.QUESTION, "Question", plain(turn.question.text), str(number), fixed=fixed)
        yield Passage(Source.ANSWER, "Answer", plain(turn.answer), str(number))
    drafted = session.last(ev.NarrativeDrafted) or ev.NarrativeDrafted()
    yield Passage(Source.DRAFT, "Narrative as drafted", plain(drafted.text))
    yield Passage(Source.NARRATIVE, "Narrative", plain(session.narrative))


def transcript(pieces: Iterable[Passage]) -> list[Passage]:
    """The interview's questions and answers among `pieces`."""
    return [each for each in pieces if each.source in (Source.QUESTION, Source.ANSWER)]
