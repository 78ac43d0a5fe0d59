"""Comparing models by a blind reading of what they make of recorded interviews."""

import json
import random
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput
from axle_desktop.export.spreadsheets import to_csv
from axle_desktop.interview import judging
from axle_desktop.interview.judging import Score
from axle_desktop.interview.replay import Replayed, replay
from axle_desktop.llm.worker import Worker
from axle_desktop.progress import Progress, silent
from axle_desktop.published import replaying
from axle_desktop.published.format import PublishedSession
from axle_desktop.study.itemfiles.opening import open_table
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move
from axle_desktop.workflows.rehearse import choose_model

RECORDED = "recorded"
"""The name of the questions and narrative that a recording holds."""


def write_sheets(
    study: Study,
    recordings: Sequence[PublishedSession],
    models: Sequence[str],
    out: Path,
    key: Path,
    progress: Progress = silent,
) -> int:
    """Replay the interviews on each model, and write the sheets to `out`. Returns how many interviews."""
    if (out.exists() and (not out.is_dir() or any(out.iterdir()))) or key.exists():
        raise BadInput(
            "Nothing is written over. Choose a new folder for the sheets and a new file for the key."
        )
    if key.resolve().is_relative_to(out.resolve()):
        raise BadInput("The reader mustn't see the key. Keep it outside the folder of the sheets.")
    interviewed = [each for each in recordings if each.exchanges]
    if not interviewed:
        raise BadInput("None of these sessions has an interview. Choose some that do.")
    scenarios = [replaying.place(study, each)[0] for each in interviewed]
    chosen = {name: choose_model(study, name, progress) for name in models}
    files.make_folder(out)
    files.make_folder(key.parent)
    replays: list[dict[str, Replayed]] = [{} for _ in interviewed]
    for name, model in chosen.items():
        with Worker(model) if model else nullcontext() as worker:
            if worker:
                worker.ready()
            for done, (recording, scenario) in enumerate(zip(interviewed, scenarios, strict=True)):
                progress(f"Replaying {recording.participant} on {name}", done, len(interviewed))
                replays[done][name] = replay(in_language(study), scenario, _talk(recording), worker)
    write(list(map(beside_the_recording, interviewed, replays)), out, key)
    return len(interviewed)


def beside_the_recording(recording: PublishedSession, replays: Mapping[str, Replayed]) -> judging.Interview:
    talk = _talk(recording)[: min(len(each.replies) for each in replays.values())]
    questions = {
        name: [reply.text for reply in each.replies if reply.move != Move.CLOSE]
        for name, each in replays.items()
    }
    questions[RECORDED] = [question for question, _ in talk[1:]] + [*filter(None, [recording.closing])]
    narratives = {name: each.narrative.text for name, each in replays.items()}
    return judging.Interview(talk, questions, narratives | {RECORDED: recording.narrative or ""})


def write(interviews: Sequence[judging.Interview], out: Path, key: Path) -> None:
    pages, letters = judging.sheets(interviews, random.SystemRandom())
    files.write_text(key, json.dumps(letters, indent=1))
    files.write_text(out / "README.txt", (assets.RESOURCES / "judging.txt").read_text(encoding="utf-8"))
    headings, *rows = judging.blank_marks(letters)
    files.write_bytes(out / "marks.csv", to_csv(pd.DataFrame(rows, columns=headings)))
    for number, page in enumerate(pages, 1):
        files.write_text(out / f"sheet-{number}.txt", page)


def tally(marks: Path, key: Path) -> list[Score]:
    """Count the ranks and marks of a reader's CSV or XLSX file."""
    try:
        letters = TypeAdapter(judging.Key).validate_json(files.read_text(key, 10 * files.MB))
    except ValidationError as error:
        raise BadInput(
            f"{key.name} isn't a key. Choose the file that was written with the sheets."
        ) from error
    read = list(
        open_table(
            marks, "en", lambda cells: len({*judging.COLUMNS} & {each.strip().lower() for each in cells})
        ).rows()
    )
    rows = [row.cells for row in read]
    top = _heading(rows)
    if top is None:
        raise BadInput(
            f"{marks.name} needs the columns {', '.join(judging.COLUMNS)}. Put their headings back."
        )
    names = [cell.strip().lower() for cell in rows[top]]
    filled = {}
    for number, row, *_ in read[top + 1 :]:
        # Marks that were separated by commas spill past the last column.
        cells = dict(zip(names, [*row[: len(names) - 1], " ".join(row[len(names) - 1 :])], strict=False))
        values = {name: cells.get(name, "").strip() for name in judging.COLUMNS}
        if any(values.values()):
            filled[number] = values
    scores = judging.tally(letters, filled)
    if not scores:
        raise BadInput(f"{marks.name} holds no rank. Fill it in first.")
    return scores


def _talk(recording: PublishedSession) -> list[tuple[str, str | None]]:
    return [(each.question, each.answer) for each in recording.exchanges]


def _heading(rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the row that names the columns."""
    named = (
        n for n, row in enumerate(rows[:20]) if {cell.strip().lower() for cell in row} >= {*judging.COLUMNS}
    )
    return next(named, None)
