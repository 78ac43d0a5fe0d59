"""Tables as CSV and XLSX, in which a person's text stays text."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_575


def rows(frame: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Plain Python values, with `None` for what is missing."""
    return frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)


def to_csv(frame: pd.DataFrame, *, raw: bool = False) -> bytes:
    """For a spreadsheet: an apostrophe before whatever could run as a formula, and a mark of UTF-8.

    `raw` changes nothing, for programs that read the values back.
    """

    def cell(value: object) -> object:
        if isinstance(value, bool):
            return "TRUE" if value else "FALSE"
        return f"'{value}" if not raw and isinstance(value, str) and _FORMULA.match(value) else value

    out = io.StringIO(newline="")
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula after one.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(cell, row) for row in (frame.columns, *rows(frame)))
    return out.getvalue().encode("utf-8" if raw else "utf-8-sig")


def write_csv(
    sheets: Mapping[str, pd.DataFrame], folder: Path, progress: Progress = silent, *, raw: bool = False
) -> None:
    files.make_folder(folder)
    for done, (name, frame) in enumerate(sheets.items()):
        progress("Writing tables", done, len(sheets))
        files.write_bytes(folder / f"{name}.csv", to_csv(frame, raw=raw))


def write_xlsx(sheets: Mapping[str, pd.DataFrame], path: Path, progress: Progress = silent) -> None:
    out = io.BytesIO()
    # In memory, because it would otherwise put each sheet's text in a temporary file.
    book = xlsxwriter.Workbook(out, {"in_memory": True})
    heading = book.add_format({"bold": True, "bottom": 1})
    as_text = book.add_format({"num_format": "@"})
    for done, (name, frame) in enumerate(sheets.items()):
        progress("Writing sheets", done, len(sheets))
        if len(frame) > _MOST_ROWS:
            raise BadInput(f"The {name} table has more rows than a sheet can. Export CSV instead.")
        sheet = book.add_worksheet(name)
        sheet.write_row(0, 0, frame.columns, heading)
        sheet.set_column(0, frame.shape[1] - 1, 18)
        sheet.freeze_panes(1, 0)
        for row, values in enumerate(rows(frame), 1):
            for column, value in enumerate(values):
                if not isinstance(value, str):
                    sheet.write(row, column, value)
                elif len(value) > _LONGEST_CELL:
                    raise BadInput(
                        f"A text in the {name} table is longer than a cell can be. Export CSV instead."
                    )
                else:
                    sheet.write_string(row, column, value, as_text)
    book.close()
    files.write_bytes(path, out.getvalue())
