"""XLSX files, read row by row and exactly as a spreadsheet shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.itemfiles.table import HEAD, MOST_COLUMNS, Recognise, Row, Table
from axle_desktop.study.problems import Level, Problem

LARGEST_UNPACKED = 1_000 * files.MB
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_RETYPE = "Format the cell as text and type it again."


class SeveralSheets(BadInput):
    def __init__(self, names: list[str]) -> None:
        self.names = names
        listed = " and ".join(f"“{name}”" for name in names)
        super().__init__(f"The sheets {listed} each hold items. Choose one, or name the right one “items”.")


def read(path: Path, recognise: Recognise, wanted: str) -> Table:
    with _opened(path) as book:
        tables = [Table(partial(_rows, path, each.title), sheet=each.title) for each in book.worksheets]
        for table, sheet in zip(tables, book.worksheets, strict=True):
            table.head = list(islice(_sheet_rows(path, sheet), HEAD))
    tables = [table for table in tables if table.head]
    names = [table.sheet for table in tables]
    fitting = [table for table in tables if table.recognised(recognise)] or tables
    named = [
        table for table in tables if table.sheet.strip().casefold() == (wanted or "items").strip().casefold()
    ]
    if wanted and not named:
        raise BadInput(
            f"{path.name} has nothing on a sheet called “{wanted}”. Use one of {', '.join(names)}."
        )
    if not wanted:
        named = [table for table in named if table in fitting]
    if not named and len(fitting) > 1:
        raise SeveralSheets([table.sheet for table in fitting])
    chosen = (named or fitting or [Table(lambda: iter(()))])[0]
    chosen.sheets = tuple(names)
    unread = (name for name in names if name != chosen.sheet and not wanted)
    chosen.problems += [
        Problem(Level.NOTE, f"The sheet “{name}” wasn't read.", (), path.name) for name in unread
    ]
    return chosen


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # They are about styles.
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > LARGEST_UNPACKED:
                raise BadInput(
                    f"{path.name} unpacks to over {LARGEST_UNPACKED // files.MB:,} MB. Save it as CSV."
                )
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                yield book
    except BadInput:
        raise
    except Exception as error:  # The reader raises whatever a malformed file leads it to.
        raise BadInput(f"{path.name} isn't a whole XLSX workbook. Save it again as .xlsx or .csv.") from error


def _rows(path: Path, title: str) -> Iterator[Row]:
    with _opened(path) as book:
        yield from _sheet_rows(path, book[title])


def _merged(sheet: Any) -> dict[tuple[int, int], int]:
    """By the first cell of each merged area, its last row. They are listed after all the cells."""
    from openpyxl.utils import range_boundaries

    areas, tail = set(), b""
    with sheet._get_source() as source:
        while chunk := source.read(files.MB):
            areas.update(_MERGED.findall(tail + chunk))
            tail = chunk[-80:]
    return {
        (top, left): bottom for left, top, _, bottom in (range_boundaries(each.decode()) for each in areas)
    }


def _sheet_rows(path: Path, sheet: Any) -> Iterator[Row]:
    """openpyxl's own row reader doesn't tell of hidden rows or unsaved formulas, so its parser is used."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            unsaved = (
                cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None
            )
            return cell if cell["value"] is not None or unsaved else None

    book, merged = sheet.parent, _merged(sheet)
    running: dict[int, tuple[int, tuple[str, str]]] = {}
    with sheet._get_source() as source:
        parser = Parser(
            source, sheet._shared_strings, data_only=True, epoch=book.epoch, date_formats=book._date_formats
        )
        for number, parsed in parser.parse():
            read = {cell["column"]: _cell(ReadOnlyCell(sheet, **cell)) for cell in filter(None, parsed)}
            hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true")
            if not read:
                continue
            if max(read) > MOST_COLUMNS:
                raise BadInput(
                    f"{path.name} has over {MOST_COLUMNS} columns. Copy the items to a new workbook."
                )
            running |= {
                column: (merged[number, column], read[column])
                for column in read
                if (number, column) in merged
            }
            read |= {column: cell for column, (last, cell) in running.items() if number <= last}
            cells = [read.get(column, ("",))[0] for column in range(1, max(read) + 1)]
            doubts = {column - 1: doubt for column, (_, doubt) in read.items() if doubt}
            if doubts or any(cell.strip() for cell in cells):
                yield Row(number, cells, doubts, hidden=hidden)


def _cell(cell: Any) -> tuple[str, str]:
    """A cell's text, and why it can't be trusted, if it can't."""
    value = cell.value
    if value is None:
        return "", f"is a formula with no saved result. {_RETYPE}"
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value), ""
    if isinstance(value, bool):
        return str(value).upper(), ""
    if not isinstance(value, int | float):
        return str(value), f"was turned into a date or time by the spreadsheet. {_RETYPE}"
    digits = f"{value:.15g}"
    if "e+" in digits:
        return digits, f"has more digits than a spreadsheet keeps, so it was rounded. {_RETYPE}"
    if re.fullmatch("0+", cell.number_format) and digits.isdecimal():
        return digits.zfill(len(cell.number_format)), ""
    if cell.number_format.lower() in ("general", "@") and "e" not in digits:
        return digits, ""
    return digits, f"is a number that is shown in another form than it is stored in. {_RETYPE}"
