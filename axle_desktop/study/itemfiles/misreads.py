"""Signs that a row isn't what its author meant."""

import re
from collections.abc import Sequence

from axle_desktop.study.itemfiles.layout import Layout, is_prose
from axle_desktop.study.itemfiles.table import Row, Table
from axle_desktop.study.problems import excerpt

SHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)|Err:5\d\d")
ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d|\d{15}0{4,}")
"""A long id after a spreadsheet has made a number of it."""


def _alike(cell: str, own: str) -> bool:
    """Whether `cell` could stand in the same column as `own`."""
    if is_prose(own) or not own.strip():
        return not own.strip() or bool(cell.strip())
    if re.search(r"\d", own):
        return bool(re.search(r"\d", cell)) and " " not in cell.strip()
    return not cell.startswith(" ") and not is_prose(cell) and not re.search(r"[.!?]", cell)


def swallowed(cells: Sequence[str], delimiter: str) -> int:
    """How many later rows one cell seems to hold, as it does after a stray double quote."""
    for column, cell in enumerate(cells):
        if "\n" in cell:
            lines = [line for line in cell.splitlines() if line.strip()]
            if len(lines) < 2 or len(cells) < 2:
                continue
            # The cell ends inside a later row's own, and so holds that row's beginning and this one's end.
            before, after = lines[-1].split(delimiter)[:-1], lines[0].split(delimiter)[1:]
            trailing = len(cells) - column - 1
            if len(before) < column or len(after) < trailing:
                continue
            pairs = [
                *zip(before, cells[:column], strict=False),
                *zip(after[::-1], cells[:column:-1], strict=False),
            ]
            if all(_alike(*pair) for pair in pairs) and not lines[-1].split(delimiter)[column].startswith(
                "000"
            ):
                return len(lines) - 1
    return 0


class Spills:
    """Finds text that ran into the next column, because its separator wasn't in quotes."""

    def __init__(self, table: Table, layout: Layout) -> None:
        self._layout, self._delimiter = layout, table.delimiter
        self._next = layout.columns.get("text", len(layout.names)) + 1
        body = [row.cells for row in table.head if row.number > layout.header]
        self._always_longer = len(body) > 1 and all(len(cells) > len(layout.names) for cells in body)
        following = [cells[self._next] for cells in body if len(cells) > self._next and cells[self._next]]
        self._terse = 2 * sum(map(is_prose, following)) <= len(following)
        self._remedy = f"If the text holds “{self._delimiter}”, put it in double quotes."

    def _longer(self, row: Row) -> bool:
        return len(row.cells) > len(self._layout.names) and not self._always_longer

    def error(self, row: Row) -> str:
        names, used = self._layout.names, self._layout.columns.values()
        kept = (cell for n, cell in enumerate(row.cells) if self._next <= n < len(names) and n not in used)
        shifted = self._delimiter and self._longer(row) and any(kept)
        if shifted or any(cell.strip() for cell in row.cells[len(names) :]):
            remedy = self._remedy if self._delimiter else "Head every column."
            return f"This row has more cells than there are headings. {remedy}"
        return ""

    def warning(self, row: Row) -> str:
        cell = row.cells[self._next] if self._delimiter and self._next < len(row.cells) else ""
        unread = self._longer(row) and self._next not in self._layout.columns.values()
        if cell.strip() and (unread or (self._terse and cell[:1].islower() and is_prose(cell))):
            name = self._layout.names[self._next]
            return f"The {name} is {excerpt(cell)}, which reads like the rest of the text. {self._remedy}"
        return ""
