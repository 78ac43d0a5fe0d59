"""Rows of text from a CSV or XLSX file, and back, exactly as a spreadsheet shows them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.decoding import decode
from axle_desktop.study.problems import Level, Problem

Rows = Sequence[Sequence[str]]

_LARGEST = 30 * files.MB
_LARGEST_UNPACKED = 100 * files.MB
_MOST_COLUMNS = 200
_PROTECTED = re.compile(r'="([^"]*)"')
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MONTH = "(?:jan|ene|feb|fév|m[aä]r|a[pbv]r|ma[yi]|ju[nil]|aug|ago|sep|o[ck]t|nov|d[eéi][cz])[a-z]*"
_EXCEL_REWRITES = re.compile(
    rf"[=+\-@'#].*|true|false|(?![1-9]\d{{0,10}}$)(?=.*\d)(?:[\d\W]|e|[ap]m|{_MONTH})+|.*\0.*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass
class Sheet:
    """Row 1 of the file is `rows[0]`."""

    name: str = ""
    rows: list[list[str]] = field(default_factory=list)
    delimiter: str = ""
    doubts: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and column from 0: why a cell can't be taken as text."""
    problems: list[Problem] = field(default_factory=list)


def read(path: Path, language: str, recognised: Callable[[Rows], bool]) -> Sheet:
    """The sheet, or the reading of a CSV file, whose rows are `recognised`; failing that, the first."""
    data = files.read_bytes(path, _LARGEST)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(
            f"{path.name} is an old or password-protected workbook. Save it as a plain .xlsx file."
        )
    if not data.startswith(b"PK\x03\x04"):
        text, problems = decode(path, data, language)
        readings = [_delimited(path, text, delimiter) for delimiter in ",;\t|"]
        sheet = next((each for each in readings if recognised(each.rows)), readings[0])
        sheet.problems += problems
        return sheet
    sheets = _workbook(path, data)
    fitting = [sheet for sheet in sheets if recognised(sheet.rows)]
    fitting = [sheet for sheet in fitting if sheet.name.strip().lower() == "items"] or fitting
    if len(fitting) > 1:
        names = " and ".join(f"“{sheet.name}”" for sheet in fitting)
        raise BadInput(f"The sheets {names} each hold items. Put them on one, or name the right one “items”.")
    chosen = (fitting or sheets or [Sheet()])[0]
    chosen.problems += [
        Problem(Level.NOTE, f"The sheet “{sheet.name}” wasn't read.", (), path.name)
        for sheet in sheets
        if sheet is not chosen
    ]
    return chosen


def _delimited(path: Path, text: str, delimiter: str) -> Sheet:
    sheet = Sheet(delimiter=delimiter)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return sheet
        except csv.Error:
            cells = []
            cause = (
                "A cell begins with a double quote that doesn't close at the cell's end. "
                "Put the whole cell in double quotes, and write each one inside it twice."
            )
            sheet.problems.append(Problem(Level.ERROR, cause, (), path.name, len(sheet.rows) + 1))
        sheet.rows.append([match[1] if (match := _PROTECTED.fullmatch(cell)) else cell for cell in cells])


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > _LARGEST_UNPACKED:
            raise BadInput(f"{path.name} unpacks to over 100 MB. Copy the items to a new workbook.")
        with warnings.catch_warnings(action="ignore"):  # About styles and other things that aren't text.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), data_only=only) for only in (True, False)
            )
    except BadInput:
        raise
    except Exception as error:  # The reader raises whatever a malformed file leads it to.
        raise BadInput(f"{path.name} isn't a whole XLSX workbook. Save it again as .xlsx or .csv.") from error
    sheets = [_sheet(path, each, typed[each.title]) for each in shown.worksheets]
    return [sheet for sheet in sheets if sheet.rows]


def _sheet(path: Path, shown: Any, typed: Any) -> Sheet:
    sheet = Sheet(shown.title)
    # Only the cells that hold something: a formatted but empty sheet can claim a million rows.
    cells = {spot: shown.cell(*spot) for spot, cell in typed._cells.items() if cell.value is not None}
    for area in shown.merged_cells.ranges:
        if first := cells.get((area.min_row, area.min_col)):
            cells |= {(row, area.min_col): first for row in range(area.min_row, area.max_row + 1)}
    for (row, column), cell in sorted(cells.items()):
        if column > _MOST_COLUMNS:
            raise BadInput(f"{path.name} has over {_MOST_COLUMNS} columns. Copy the items to a new workbook.")
        sheet.rows += [[] for _ in range(row - len(sheet.rows))]
        text, doubt = _cell(cell)
        sheet.rows[-1] += [""] * (column - 1 - len(sheet.rows[-1])) + [text]
        if doubt:
            sheet.doubts[row - 1, column - 1] = doubt
    filled = {row for row, _ in cells}
    for row in sorted(row for row, size in shown.row_dimensions.items() if size.hidden and row in filled):
        hidden = "This row is hidden, but was read. Delete it if it isn't wanted."
        sheet.problems.append(Problem(Level.WARNING, hidden, (), path.name, row))
    return sheet


def _cell(cell: Any) -> tuple[str, str]:
    """A cell's text, and why it can't be trusted, if it can't."""
    value, retype = cell.value, "Format the cell as text and type it again."
    if value is None:
        return ("", "") if cell.data_type == "str" else ("=", f"is a formula with no saved result. {retype}")
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value), ""
    if isinstance(value, bool):
        return str(value).upper(), ""
    if not isinstance(value, int | float):
        return str(value), f"was turned into a date or time by the spreadsheet. {retype}"
    digits = f"{value:.15g}"
    if re.fullmatch("0+", cell.number_format) and digits.isdecimal():
        return digits.zfill(len(cell.number_format)), ""
    if cell.number_format.lower() in ("general", "@") and "e" not in digits:
        return digits, ""
    return digits, f"is a number that is shown in another form than it is stored in. {retype}"


def survives_csv(rows: Rows) -> bool:
    """Whether Excel would open these as CSV without making a formula, number or date of any cell."""
    return not any(_EXCEL_REWRITES.fullmatch(cell) for row in rows for cell in row)


def to_csv(rows: Rows) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads UTF-8.


def to_xlsx(rows: Rows, name: str, widths: Sequence[int]) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = name, "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row, texts in enumerate(rows, 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    for heading, width in zip(sheet[1], widths, strict=True):
        heading.font = Font(bold=True)
        dimension = sheet.column_dimensions[heading.column_letter]
        dimension.width, dimension.number_format = width, "@"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
