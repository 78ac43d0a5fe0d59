"""A release: reviewed text from people who agreed to be quoted, under fresh ids, with a data statement."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from axle_desktop import __version__, assets
from axle_desktop.analysis import exclusions
from axle_desktop.errors import BadInput
from axle_desktop.export.spreadsheets import to_csv
from axle_desktop.export.zips import write_zip
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.passages import Part, plain
from axle_desktop.records.session import Session
from axle_desktop.release.verdicts import Review, Verdict, to_review
from axle_desktop.study.schema import Study

SMALLEST_GROUP = 5
_COLUMNS = {
    "participants": "participant arm stratum scenario connection duration description narrative reflection",
    "annotations": "participant position item domain post harm target resonance rationale",
    "turns": "participant turn question answer",
}


@dataclass
class _Gathered:
    """Each table's rows for one person, named field by field, so that nothing gets in unasked."""

    rows: dict[str, list[dict[str, Any]]]
    study: Study
    model: str | None
    demographics: dict[str, str] = field(default_factory=dict)


def _gather(session: Session, study: Study, text: Callable[[str], str | None]) -> _Gathered:
    start = session.start
    items = {item.id: item for item in study.items_of(start.scenario)}
    person = {
        "arm": start.arm.value,
        "stratum": session.stratum,
        "scenario": start.scenario,
        "connection": (session.last(ev.Disclosed) or ev.Disclosed()).connection,
        **{
            part.value: text(part)
            for part in (Part.DURATION, Part.DESCRIPTION, Part.NARRATIVE, Part.REFLECTION)
        },
    }
    annotations = [
        {
            "position": position,
            "item": label.item,
            "domain": items[label.item].domain,
            "post": items[label.item].text,
            "harm": label.harm,
            "target": label.target,
            "resonance": label.resonance,
            "rationale": text(f"{Part.RATIONALE}:{label.item}"),
        }
        for position, label in enumerate(session.labels, 1)
        if label.item in items
    ]
    turns = [
        {
            "turn": number,
            "question": text(f"{Part.QUESTION}:{number}"),
            "answer": text(f"{Part.ANSWER}:{number}"),
        }
        for number in range(1, len(session.turns) + 1)
    ]
    opening = study.scenario(start.scenario).opening_question
    if turns and plain(session.turns[0].question.text) == plain(opening):
        turns[0]["question"] = opening
    answers = (session.last(ev.Described) or ev.Described()).demographics
    listed = {
        each.id: answers[each.id]
        for each in study.design.demographics
        if answers.get(each.id) in each.options
    }
    rows: dict[str, list[dict[str, Any]]] = {
        "participants": [person],
        "annotations": annotations,
        "turns": turns,
    }
    return _Gathered(rows, study, start.model_name, listed)


def _demographics(people: list[_Gathered]) -> dict[str, list[tuple[str, int]]]:
    """Only the answers that enough people gave: in a small community a rare one names somebody."""
    counts = Counter(pair for person in people for pair in person.demographics.items())
    shown = defaultdict(list)
    for (question, answer), count in sorted(counts.items()):
        if count >= SMALLEST_GROUP:
            shown[question].append((answer, count))
    return shown


def write_release(dataset: Dataset, path: Path, progress: Progress = silent) -> None:
    review, excluded = Review(dataset.ledgers), exclusions.left_out(dataset.ledgers)
    people: list[_Gathered] = []
    tally: Counter[str] = Counter()
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        tally["sessions"] += 1
        if not session.quotable or session.id in excluded:
            continue
        study = dataset.versions[session.start.study_version]
        pieces = list(to_review(session, study))
        texts = {each.key: review.released(session.id, each) for each in pieces}
        if any(texts.values()):
            people.append(_gather(session, study, texts.get))
            tally.update(review.verdict(session.id, each).value for each in pieces)
            tally["redacted"] += sum(texts[each.key] not in (None, each.text) for each in pieces)
    if not people:
        raise BadInput(
            "No text from anyone who agreed to be quoted has been reviewed, so there is nothing to release. "
            "Review it in the app, under Release."
        )
    secrets.SystemRandom().shuffle(people)
    members = {}
    for name, columns in _COLUMNS.items():
        rows = [
            {"participant": f"R{number:03}", **row}
            for number, person in enumerate(people, 1)
            for row in person.rows[name]
        ]
        members[f"{name}.csv"] = to_csv(pd.DataFrame(rows, columns=columns.split(), dtype=object))
    members["data-statement.md"] = _statement(dataset.study, people, tally).encode()
    write_zip(path, members)


def _statement(study: Study, people: list[_Gathered], tally: Counter[str]) -> str:
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    template = environment.from_string((assets.RESOURCES / "data-statement.md").read_text(encoding="utf-8"))
    return template.render(
        design=study.design,
        version=__version__,
        people=len(people),
        tally=tally,
        verdicts=Verdict,
        arms=sorted(Counter(person.rows["participants"][0]["arm"] for person in people).items()),
        models=sorted({person.model for person in people if person.model and person.model != "none"}),
        amended=any(person.study != study for person in people),
        demographics=_demographics(people),
        smallest=SMALLEST_GROUP,
    )
