"""CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from axle_desktop.study.decoding import TextFile
from axle_desktop.study.itemfiles.table import Recognise, Row, Table

_PROTECTED = re.compile(r'="([^"]*)"')
_WELL_QUOTED = re.compile(r'\s*=?"(?:[^"]|"")*"\s*')
_UNCLOSED = (
    "A cell begins with a double quote that doesn't close at the cell's end. "
    "Put the whole cell in double quotes, and write each one inside it twice."
)


def read(text: TextFile, recognise: Recognise) -> Table:
    """The separator is the one that gives known headings or, failing that, the most even rows."""
    tabbed = text.path.suffix.lower() in (".tsv", ".tab")
    tables = []
    for delimiter in "\t,;|" if tabbed else ",;\t|":
        bare = delimiter == "\t" and "\t" in text.start and _has_bare_quotes(text)
        by_hand = not bare and not re.match(rf'("[^"\n]*"[{delimiter}]?)+\r?\n', text.start)
        tables.append(Table(partial(_rows, text, delimiter, bare), delimiter, by_hand))
    best = max(tables, key=lambda table: (table.recognised(recognise), _evenness(table)))
    return tables[0] if tabbed and not best.recognised(recognise) and _evenness(best) < 1 else best


def _evenness(table: Table) -> float:
    """The share of rows that have the commonest number of cells, counting only rows with several."""
    widths = Counter(len(row.cells) for row in table.head if len(row.cells) > 1)
    return max(widths.values(), default=0) / max(len(table.head), 1)


def _has_bare_quotes(text: TextFile) -> bool:
    """Whether each line is one row, and some quote is plainly part of a text and not around a cell."""
    widths, bare = set[int](), False
    for line in text.lines():
        if line.strip() and (widths or "\t" in line):
            cells = line.rstrip("\r\n").split("\t")
            widths.add(len(cells))
            if '"' in line and not bare:
                bare = any('"' in cell and not _WELL_QUOTED.fullmatch(cell) for cell in cells)
            if len(widths) > 1:
                return False
    return bare


def _rows(text: TextFile, delimiter: str, bare: bool) -> Iterator[Row]:
    reader = csv.reader(
        text.lines(),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    while True:
        number += 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield Row(number, [], fault=_UNCLOSED)
            continue
        row = Row(number, [_unprotected(cell) if cell[:1] == "=" else cell for cell in cells])
        if row.filled and not (number == 1 and cells[0].lower().startswith("sep=")):
            yield row


def _unprotected(cell: str) -> str:
    """People write ="007" to keep Excel from making a number of it."""
    return match[1] if (match := _PROTECTED.fullmatch(cell)) else cell
