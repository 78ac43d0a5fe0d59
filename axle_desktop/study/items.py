"""A study's items, as `items.csv` holds them."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from axle_desktop import files
from axle_desktop.study.design import Item


def read_items(path: Path) -> tuple[Item, ...]:
    rows = csv.DictReader(io.StringIO(files.read_text(path, 20 * files.MB), newline=""))
    return tuple(Item.model_validate({**row, "criteria": row.get("criteria", "").split()}) for row in rows)


def write_items(path: Path, items: Iterable[Item]) -> None:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(Item.model_fields)
    writer.writerows(
        (item.id, item.scenario, item.domain, item.text, " ".join(item.criteria)) for item in items
    )
    files.write_text(path, out.getvalue())
