"""What a check of a study finds."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from axle_desktop.study.terms import Place


class Level(StrEnum):
    ERROR = "error"
    """The study can't be used until it is mended."""
    WARNING = "warning"
    """The study can be used, but probably isn't as its author means it."""
    NOTE = "note"
    """Part of a file that was left unread."""


@dataclass(frozen=True)
class Problem:
    level: Level
    message: str
    place: Place = ()
    file: str = ""
    row: int | None = None

    def __str__(self) -> str:
        where = self.file + (f", row {self.row}" if self.row else "")
        return " ".join(f"{where}: {self.level}: {self.message}".removeprefix(": ").split())


def error(place: Place, message: str) -> Problem:
    return Problem(Level.ERROR, message, place)


def warning(place: Place, message: str) -> Problem:
    return Problem(Level.WARNING, message, place)


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.level is Level.ERROR]


def tally(problems: Iterable[Problem]) -> str:
    """Such as "1 error, 2 warnings"."""
    levels = [problem.level for problem in problems]
    counts = {level: levels.count(level) for level in Level if level in levels}
    return ", ".join(f"{n} {level}{'s' * (n > 1)}" for level, n in counts.items()) or "No problems"


def excerpt(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return f"“{text[:length]}{'…' * (len(text) > length)}”"


def repeats(values: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The index and text of each value that repeats an earlier one, in any letter case."""
    seen = set()
    for index, value in enumerate(values):
        if value and value.casefold() in seen:
            yield index, value
        seen.add(value.casefold())


_COMPLAINTS = {
    "missing": "is missing. Add it",
    "extra_forbidden": "isn't a setting that axle knows. Correct its spelling or remove it",
    "string_type": "must be text. Put it in double quotes",
    "string_too_short": "is empty or too short. Fill it in",
    "string_too_long": "is longer than {max_length:,} characters. Shorten it",
    "string_pattern_mismatch": "doesn't have the form {pattern}. Correct it",
    "too_short": "needs at least {min_length} entries. Add more",
    "too_long": "may have at most {max_length:,} entries. Remove some",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be {le} or less",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "union_tag_invalid": "has the unknown kind {tag}. Use one of {expected_tags}",
    "union_tag_not_found": "has no kind. Add one",
    "model_attributes_type": "must be a [table] of settings",
    "tuple_type": 'must be a list, such as ["one", "two"], or a [[table]] for each entry',
    "model_type": "must be a [table] of settings",
    "bool": "must be true or false",
    "int": "must be a whole number",
    "float": "must be a number",
}


def refusals(refusal: ValidationError, values: Any = None) -> list[ErrorDetails]:
    """The innermost of the schema's complaints about `values`, each with its place as its `loc`."""
    details = refusal.errors()
    for detail in details:
        detail["loc"] = _without_kinds(values, detail["loc"])
    # A list is also called too short when its entries are refused.
    outer = {detail["loc"][:end] for detail in details for end in range(len(detail["loc"]))}
    return [detail for detail in details if detail["loc"] not in outer]


def _without_kinds(values: Any, loc: Place) -> Place:
    """pydantic puts an entry's kind in the path, straight after its index."""
    place: list[str | int] = []
    for before, key in pairwise((None, *loc)):
        if not (isinstance(before, int) and isinstance(values, dict) and values.get("kind") == key):
            place.append(key)  # type: ignore[arg-type]
            with suppress(LookupError, TypeError):
                values = values[key]
    return tuple(place)


def complaint(detail: ErrorDetails) -> str:
    """Why the schema refused a value, to follow that value's name."""
    kind = detail["type"]
    words = _COMPLAINTS.get(kind) or _COMPLAINTS.get(kind.partition("_")[0])
    return f"{words.format_map(detail.get('ctx', {}))}." if words else f"can't be used: {detail['msg']}."


def refusal_problem(detail: ErrorDetails) -> Problem:
    """The schema's complaint about one value of a study's files."""
    name = ".".join(key for key in detail["loc"][1:] if isinstance(key, str))
    return error(detail["loc"], f"{name} {complaint(detail)}")
