"""`axle study items` drawing a sample from 50,000 and from 500,000 rows: time and peak memory."""

import csv
import json
import random
import sys
import tempfile
from pathlib import Path

import xlsxwriter

from axle_desktop.study import folder, templates
from tests.bench.measure import judge, measure
from tests.support.vaults import prose

HEADINGS = ("id", "text", "topic", "votes")


def write(path, size):
    rng = random.Random(0)
    rows = ((f"p{n}", f"{prose(rng, 25)} {n}", f"topic {n % 7}", n % 90) for n in range(size))
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            (sheet := book.add_worksheet()).write_row(0, 0, HEADINGS)
            for number, row in enumerate(rows, 1):
                sheet.write_row(number, 0, row)
        return
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([HEADINGS])
            csv.writer(file).writerows(rows)
        else:
            file.writelines(json.dumps(dict(zip(HEADINGS, row, strict=True))) + "\n" for row in rows)


def run(size, kind):
    with tempfile.TemporaryDirectory() as root:
        folder.create(study := Path(root, "study"), templates.study("blank"), "blank")
        write(path := Path(root, f"posts.{kind}"), size)
        measured = measure(size, "study", "items", study, path, "--sample", "700", "--balance", "topic")
        assert len(folder.load(study).items) == 700
    return measured


if __name__ == "__main__":
    kind = sys.argv[1] if sys.argv[1:] else "csv"
    judge(run(50_000, kind), run(500_000, kind), most_megabytes=1_000)
