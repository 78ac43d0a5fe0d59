"""One of a study's TOML files: its values, and the row on which each stands."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.decoding import decode
from axle_desktop.study.problems import Level, Problem
from axle_desktop.study.terms import Place

_CLOSES = re.compile(r"(\]|\"\"\"|''')\s*}?\s*(#.*)?$")


@dataclass
class TomlFile:
    values: dict[str, Any] | None = None
    """None when the file can't be read."""
    problems: list[Problem] = field(default_factory=list)
    source: str = ""

    def row(self, place: Place) -> int | None:
        """The row of a value or, if the file lacks it, of the table that it belongs in."""
        return next(
            (self._rows[place[:end]] for end in range(len(place), 0, -1) if place[:end] in self._rows), None
        )

    @cached_property
    def _rows(self) -> dict[Place, int]:
        # The parser keeps no positions, so each statement is parsed again by itself.
        rows: dict[Place, int] = {}
        entries: Counter[Place] = Counter()
        table: Place = ()
        lines, start = self.source.split("\n"), 0
        for end, line in enumerate(lines):
            if end > start and not _CLOSES.search(line):
                continue
            try:
                node: Any = tomllib.loads("\n".join(lines[start : end + 1]) + "\n")
            except tomllib.TOMLDecodeError:
                continue
            heading = lines[start].lstrip().startswith("[")
            place: Place = () if heading else table
            while isinstance(node, dict) and len(node) == 1:
                [(key, node)] = node.items()
                place += (key,)
                rows.setdefault(place, start + 1)
                entries[place] += heading and isinstance(node, list)
                place += (entries[place] - 1,) if entries[place] else ()
                rows.setdefault(place, start + 1)
            table, start = place if heading else table, end + 1
        return rows


def read_toml(path: Path, language: str = "en", megabytes: int = 5) -> TomlFile:
    row = None
    try:
        source, problems = decode(path, files.read_bytes(path, megabytes * files.MB), language)
        source = re.sub("\r\n?", "\n", source)
        return TomlFile(tomllib.loads(source), problems, source)
    except BadInput as error:
        cause = str(error)
    except RecursionError:
        cause = "Its lists are nested too deeply. Check that it's the right file."
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        row = int(line[1]) if line else source.count("\n") + 1
        cause = (
            f'This isn\'t valid TOML: {error}. Write each setting once, as name = "text", in straight quotes.'
        )
    return TomlFile(problems=[Problem(Level.ERROR, cause, (), path.name, row)])
