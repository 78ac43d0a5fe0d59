"""JSON and JSON Lines files, as Label Studio, doccano, Potato and LeWiDi write them.

Each record is a row. A nested object's keys become columns such as `data.text`; a list stays as JSON.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from typing import Any

import ijson

from axle_desktop.errors import BadInput
from axle_desktop.study.decoding import TextFile
from axle_desktop.study.itemfiles.table import MOST_COLUMNS, MOST_ROWS, Row, Table

DEEPEST = 3
"""Objects nested deeper than this stay as JSON."""
MOST_NESTING = 200
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_LONG_NUMBER = re.compile(rb"(?<!\d)\d{2000}")
_LISTS = ("data", "items", "tasks", "examples", "instances", "rows", "records")


def looks_like(start: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"', start))


def read(text: TextFile) -> Table:
    names: dict[str, int] = {}
    for _, record in islice(_records(text), MOST_ROWS + 1):
        for name in record or ():
            names.setdefault(name, len(names))
        if len(names) > MOST_COLUMNS:
            raise BadInput(f"{text.path.name} has over {MOST_COLUMNS} fields. Keep only those that you need.")
    return Table(partial(_rows, text, list(names)), keyed=True)


def _rows(text: TextFile, names: list[str]) -> Iterator[Row]:
    yield Row(0, names)
    for number, record in _records(text):
        if record is None:
            yield Row(number, [], fault="This isn't a JSON object. Correct or delete it.")
        else:
            yield Row(number, [record.get(name, "") for name in names])


def _records(text: TextFile) -> Iterator[tuple[int, dict[str, str] | None]]:
    try:
        for number, value in _lines(text) if _is_lines(text) else enumerate(_values(text), 1):
            value = {"text": value} if isinstance(value, str) else value
            yield number, dict(_flat(value, "", DEEPEST)) if isinstance(value, dict) else None
    except RecursionError:
        raise BadInput(
            f"{text.path.name} is nested far too deeply. Check that it's the right file."
        ) from None
    except (ijson.JSONError, UnicodeError):
        raise BadInput(f"{text.path.name} isn't whole JSON. Take a fresh copy of the file.") from None


def _is_lines(text: TextFile) -> bool:
    named = text.path.suffix.lower() in (".jsonl", ".ndjson") and not text.start.lstrip().startswith("[")
    return named or bool(re.match(r"\s*\{.*\}\s*\n\s*\{", text.start))


def _lines(text: TextFile) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.lines(), 1):
        try:
            if line.strip():
                yield number, json.loads(line, parse_float=str)
        except ValueError:
            yield number, None


def _require_parsable(text: TextFile) -> None:
    """ijson crashes on a number of 4,300 digits, and its memory grows with the square of the nesting."""
    with text.as_utf8() as file:
        if any(map(_LONG_NUMBER.search, iter(partial(file.read, 2**20), b""))):
            raise BadInput(f"{text.path.name} has a number of thousands of digits. Correct or delete it.")
    with text.as_utf8() as file:
        depths = accumulate(_STEPS.get(event, 0) for event, _ in ijson.basic_parse(file))
        if any(depth > MOST_NESTING for depth in depths):
            raise RecursionError


def _values(text: TextFile) -> Iterator[Any]:
    """The records of a list, of one under a key such as `data`, or of an object whose keys are their ids."""
    _require_parsable(text)
    with text.as_utf8() as file:
        events = list(islice(ijson.parse(file), 200))
    lists = [prefix for prefix, event, _ in events if event == "start_array" and prefix in ("", *_LISTS)]
    with text.as_utf8() as file:
        if lists:
            yield from ijson.items(file, f"{lists[0]}.item".lstrip("."))
        elif any(prefix == "text" for prefix, _, _ in events):
            yield from ijson.items(file, "")
        else:
            for key, value in ijson.kvitems(file, ""):
                yield {"id": key, **value} if isinstance(value, dict) else {"id": key, "text": value}


def _flat(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        # An object by annotator or by label has other keys in every record, and would make endless columns.
        if isinstance(value, dict) and depth > 1 and not any(re.search(r"\d", name) for name in value):
            yield from _flat(value, f"{prefix}{key}.", depth - 1)
        elif isinstance(value, dict | list | bool):
            yield prefix + key, json.dumps(value, ensure_ascii=False, default=float)
        else:
            yield prefix + key, "" if value is None else str(value)
