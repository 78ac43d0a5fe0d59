"""A study folder's own file of items."""

import csv
import io
import re
from collections.abc import Sequence

from axle_desktop.study.item import Item
from axle_desktop.study.itemfiles import misreads

Rows = Sequence[Sequence[str]]

_ALWAYS = ("id", "scenario", "domain", "text")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_MONTH = "(?:jan|ene|feb|fév|m[aä]r|a[pbv]r|ma[yi]|ju[nil]|aug|ago|sep|o[ck]t|nov|d[eéi][cz])[a-z]*"
_EXCEL_REWRITES = re.compile(
    rf"[=+\-@'#].*|true|false|(?!(0|[1-9]\d{{0,10}})$)(?=.*\d)(?:[\d\W]|e|[ap]m|{_MONTH})+|.*\0.*",
    re.IGNORECASE | re.DOTALL,
)


def _rows(items: Sequence[Item]) -> Rows:
    own = [
        item.model_dump(exclude={"columns"})
        | {"criteria": " ".join(item.criteria), "attention_check": "yes" * item.attention_check}
        for item in items
    ]
    fields = [name for name in Item.model_fields if name in _ALWAYS or any(each.get(name) for each in own)]
    kept = list(dict.fromkeys(name for item in items for name in item.columns))
    cells = (
        [*(each[name] for name in fields), *(item.columns.get(name, "") for name in kept)]
        for each, item in zip(own, items, strict=True)
    )
    return [[*fields, *kept], *cells]


def excel_would_change(items: Sequence[Item]) -> int | None:
    """The first row of their CSV file in which Excel would make a formula, number or date of a cell."""
    changed = (n for n, row in enumerate(_rows(items), 1) if any(map(_EXCEL_REWRITES.fullmatch, row)))
    return next(changed, None)


def to_csv(items: Sequence[Item]) -> bytes:
    """Quoting every cell tells the reader that a text of several lines is meant, and is no stray quote."""
    rows, out = _rows(items), io.StringIO()
    doubtful = any(misreads.swallowed(row, ",") for row in rows)
    csv.writer(out, quoting=csv.QUOTE_ALL if doubtful else csv.QUOTE_MINIMAL).writerows(rows)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads UTF-8.


def to_xlsx(items: Sequence[Item]) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "items", "A2"
    wrapped = Alignment(wrap_text=True, vertical="top")
    for row, texts in enumerate(_rows(items), 1):
        for column, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    for heading in sheet[1]:
        heading.font = Font(bold=True)
        dimension = sheet.column_dimensions[heading.column_letter]
        dimension.width, dimension.number_format = 90 if heading.value == "text" else 16, "@"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
