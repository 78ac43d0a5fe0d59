"""The recruitment platform's table that lies beside the sessions: demographics and time taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.study.itemfiles.opening import open_table

FILE_NAME = "approved_demographics.csv"
_ID, _TIME = "participant_id", "time_taken"
_NOT_DEMOGRAPHICS = {"", _ID, _TIME, "group_label", "scenario_id", "submission_approval_rate"}
_NO_ANSWER = {"", "data_expired", "consent_revoked", "n/a", "na", "#n/a", "null", "nan", "-"}
# 2.879 may be 2879 with a separator, and no session takes three seconds.
_SECONDS = re.compile(r"(?!\d\d?\.\d{3}$)\d{1,9}(\.\d+|,\d{1,2})?")


@dataclass(frozen=True)
class Person:
    answers: dict[str, str]
    seconds: float | None


def read(path: Path) -> dict[str, Person]:
    """Each row, by its participant id in lower case."""
    people: dict[str, Person] = {}
    for number, row in _rows(path):
        time = row.get(_TIME, "")
        if time and not _SECONDS.fullmatch(time):
            raise BadInput(
                f"{path.name}, row {number}: Time taken isn't a plain number of seconds. "
                "Write it like 2879, without a thousands separator."
            )
        answers = {name: value for name, value in row.items() if name not in _NOT_DEMOGRAPHICS}
        person = Person(answers, float(time.replace(",", ".")) if time else None)
        if _ID in row and people.setdefault(row[_ID].casefold(), person) != person:
            raise BadInput(
                f"{path.name}, row {number}: this participant has an earlier, different row. Keep one."
            )
    return people


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    rows = list(open_table(path, "en", lambda cells: _ID in _names(cells)).rows())
    for row in (row for row in rows if row.fault):
        raise BadInput(f"{path.name}, row {row.number}: {row.fault}")
    top = next((row for row in rows[:50] if _ID in _names(row.cells)), None)
    if top is None:
        raise BadInput(f"{path.name} has no column named Participant id. Restore its header row.")
    body = (row for row in rows if row.number > top.number and row.cells != top.cells)
    return [(row.number, _answered(_names(top.cells), row.cells)) for row in body]


def _names(cells: Sequence[str]) -> list[str]:
    return ["_".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in cells]


def _answered(header: list[str], cells: list[str]) -> dict[str, str]:
    pairs = zip(header, (cell.strip() for cell in cells), strict=False)
    return {name: value for name, value in pairs if value.casefold() not in _NO_ANSWER}
