"""What a release holds: ratings and reviewed text from people who agreed to be quoted, under fresh ids."""

import secrets
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from axle_desktop.analysis import exclusions
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.passages import Source, labels, passage_key, plain, source_of
from axle_desktop.records.session import Session
from axle_desktop.release.verdicts import Review, Verdict, has_begun, needs_review, to_review
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Answers, Question
from axle_desktop.study.schema import Study

Row = dict[str, object]
_OWN_COLUMNS = frozenset(["participant", "version", "post", "context"])
"""The release's columns that a study's question may also be named for."""


@dataclass(frozen=True)
class Person:
    """Someone who is in the release."""

    session: Session
    study: Study
    texts: Mapping[str, str | None]
    """By key, each of their passages as it is released, or `None` if it isn't."""


@dataclass(frozen=True)
class Release:
    people: list[Person]
    """In random order."""
    versions: list[Study]
    """A version for each different set of questions that they answered, the current set first."""
    sessions: int
    """How many sessions the study has, whether or not they are in the release."""
    verdicts: Counter[Verdict]
    """How many of these people's passages have each verdict."""
    redacted: int
    """How many of the released passages have a redaction."""


def gather(dataset: Dataset, progress: Progress = silent) -> Release:
    """Everyone quotable and not excluded who had some text passed, or typed none."""
    excluded, ids, quotable = exclusions.left_out(dataset.ledgers), set[str](), []
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        ids.add(session.id)
        if session.quotable and session.id not in excluded:
            quotable.append(session)
    review = Review(dataset.ledgers, ids)
    people, given, kept, redacted = [], set[Verdict](), Counter[Verdict](), 0
    for session in quotable:
        study = dataset.versions[session.start.study_version]
        pieces = to_review(session, study)
        texts = review.released(session.id, pieces)
        given.update(verdicts := [review.verdict(session.id, each) for each in pieces])
        if any(texts.values()) or not pieces:
            people.append(Person(session, study, texts))
            kept.update(verdicts)
            redacted += sum(texts[each.key] not in (None, each.text) for each in pieces)
    if not (people and has_begun(given)):
        raise BadInput(
            "No text from anyone who agreed to be quoted has been reviewed, so there is nothing to release. "
            "Review it in the app, under Release."
        )
    secrets.SystemRandom().shuffle(people)
    hashes = {person.session.start.study_version for person in people}
    newest_first = [dataset.study, *(dataset.versions[each] for each in sorted(hashes))]
    answered = {_signature(dataset.versions[each]) for each in hashes}
    versions: dict[str, Study] = {}
    for study in newest_first:
        if _signature(study) in answered:
            versions.setdefault(_signature(study), study)
    return Release(people, list(versions.values()), len(ids), kept, redacted)


def _signature(study: Study) -> str:
    """Equal for two versions exactly when all of their answers may be pooled."""
    questions = study.design.form_questions() | study.design.item_questions()
    return repr([(name, questions[name].signature) for name in sorted(questions)])


def tables(release: Release) -> dict[str, tuple[list[str], list[Row]]]:
    """By name, each table's columns and rows. Each field is named, so that nothing gets in unasked."""
    numbers = {_signature(study): number for number, study in enumerate(release.versions, 1)}
    rows: dict[str, list[Row]] = {"participants": [], "annotations": [], "turns": []}
    for place, person in enumerate(release.people, 1):
        who = {"participant": f"R{place:03}", "version": numbers[_signature(person.study)]}
        own = [_participant(person)], _annotations(person), _turns(person)
        for table, added in zip(rows.values(), own, strict=True):
            table += [who | row for row in added]
    designs = [study.design for study in release.versions]
    on_forms = _columns((each for design in designs for each in design.form_questions().values()), False)
    on_items = _columns((each for design in designs for each in design.labelling.questions), True)
    context = ["context"] * any(row["context"] for row in rows["annotations"])
    version = ["version"] * (len(numbers) > 1)
    columns = {
        "participants": ["arm", "stratum", "scenario", *on_forms, "narrative", "reflection", *version],
        "annotations": ["position", "item", "domain", "post", *context, *on_items, *version],
        "turns": ["turn", "question", "answer"],
    }
    return {name: (["participant", *columns[name]], rows[name]) for name in rows}


def column_name(name: str) -> str:
    """The release's name for one of a question's columns: its own, unless the release has that already."""
    return f"form.{name}" if name in _OWN_COLUMNS else name


def _unreviewed(question: Question, on_items: bool) -> list[str]:
    """The columns that are released as they are. None follows from typed text, as its length does."""
    reviewed = needs_review(question, on_items)
    return [] if question.id in reviewed else [c.name for c in question.columns() if c.name not in reviewed]


def _columns(questions: Iterable[Question], on_items: bool) -> list[str]:
    """The closed answers' columns first, and then the reviewed ones."""
    parts = [(_unreviewed(each, on_items), needs_review(each, on_items)) for each in questions]
    names = [name for closed, _ in parts for name in closed] + [name for _, typed in parts for name in typed]
    return list(dict.fromkeys(map(column_name, names)))


def _cells(person: Person, questions: Iterable[Question], answers: Answers, item: Item | None = None) -> Row:
    row: Row = {}
    for question in (each for each in questions if each.id in answers):
        cells = question.cells(answers, item.text if item else "")
        row |= {name: cells[name] for name in _unreviewed(question, bool(item))}
        for key in needs_review(question, bool(item)):
            row[key] = person.texts.get(passage_key(source_of(key), item.id if item else ""))
    return {column_name(name): value for name, value in row.items()}


def _participant(person: Person) -> Row:
    session = person.session
    return _cells(person, person.study.design.form_questions().values(), session.answers) | {
        "arm": session.start.arm,
        "stratum": session.stratum,
        "scenario": session.start.scenario,
        "narrative": person.texts.get(Source.NARRATIVE),
        "reflection": person.texts.get(Source.REFLECTION),
    }


def _annotations(person: Person) -> list[Row]:
    return [
        _cells(person, person.session.seen(person.study).design.labelling.questions, label.answers, item)
        | {
            "position": position,
            "item": item.id,
            "domain": item.domain,
            "post": item.text,
            "context": item.context,
        }
        for position, label, item in labels(person.session, person.study)
    ]


def _turns(person: Person) -> list[Row]:
    turns = person.session.turns
    rows: list[Row] = [
        {
            "turn": number,
            "question": person.texts.get(passage_key(Source.QUESTION, number)),
            "answer": person.texts.get(passage_key(Source.ANSWER, number)),
        }
        for number in range(1, len(turns) + 1)
    ]
    opening = person.session.seen(person.study).scenario(person.session.start.scenario).opening_question
    if turns and plain(turns[0].question.text) == plain(opening):
        rows[0]["question"] = opening
    return rows
