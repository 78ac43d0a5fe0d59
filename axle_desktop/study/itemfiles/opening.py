"""Opening a file of rows, of whichever kind its content shows it to be."""

from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.decoding import TextFile
from axle_desktop.study.itemfiles import delimited, records, workbooks
from axle_desktop.study.itemfiles.table import LARGEST_FILE, Recognise, Table


def open_table(path: Path, language: str, recognise: Recognise, sheet: str = "") -> Table:
    """`recognise` settles the separator and, unless `sheet` names one, the sheet."""
    start = files.read_start(path, 4 * files.MB, LARGEST_FILE)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(
            f"{path.name} is an old or password-protected workbook. Save it as a plain .xlsx file."
        )
    if start.startswith(b"PK\x03\x04"):
        return workbooks.read(path, recognise, sheet)
    text = TextFile(path, start, language)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or records.looks_like(text.start)
    table = records.read(text) if is_json else delimited.read(text, recognise)
    table.problems += text.problems
    return table
