"""The recruitment platform's table that lies beside the sessions: demographics and time taken."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.study import problems, sheets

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
    sheet = sheets.read(path, "en", lambda rows: _header_row(rows) is not None)
    for problem in problems.errors(sheet.problems):
        raise BadInput(str(problem))
    top = _header_row(sheet.rows)
    if top is None:
        raise BadInput(f"{path.name} has no column named Participant id. Restore its header row.")
    header = _names(sheet.rows[top])
    return [
        (number, _answered(header, cells))
        for number, cells in enumerate(sheet.rows[top + 1 :], top + 2)
        if cells != sheet.rows[top]
    ]


def _names(cells: Sequence[str]) -> list[str]:
    return ["_".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in cells]


def _header_row(rows: sheets.Rows) -> int | None:
    return next((index for index, cells in enumerate(rows[:50]) if _ID in _names(cells)), None)


def _answered(header: list[str], cells: list[str]) -> dict[str, str]:
    pairs = zip(header, (cell.strip() for cell in cells), strict=False)
    return {name: value for name, value in pairs if value.casefold() not in _NO_ANSWER}
