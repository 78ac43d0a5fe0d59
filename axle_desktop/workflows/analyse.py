"""From a dataset to a report, and from a report to its folder of files."""

import json
from collections.abc import Callable
from pathlib import Path

from axle_desktop import files
from axle_desktop.analysis import run
from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.export import spreadsheets
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.report import charts, document, quality
from axle_desktop.report.parts import Addition, Chart, Report, Table

ADDITIONS: tuple[Callable[[Dataset, Tables], Addition | None], ...] = ()
"""Each may add sections and numbers to the report. It is given the tables without the excluded sessions."""


def report_on(dataset: Dataset, tables: Tables, progress: Progress = silent) -> Report:
    """`tables` are the dataset's, or a part of them."""
    analysis = run.analyse(tables, progress)
    additions = (add(dataset, analysis.tables) for add in ADDITIONS)
    return document.compose(analysis, list(filter(None, additions)))


def analyse(dataset: Dataset, out: Path, progress: Progress = silent) -> Path:
    """Write the report, its figures, its tables and `results.json` into `out`. Returns the report's path."""
    files.make_folder(out / "figures")
    tables = tabulate(dataset, progress)
    report = report_on(dataset, tables, progress)
    figures, drawings = list(report.blocks(Chart)), {}
    for done, chart in enumerate(figures):
        progress("Drawing figures", done, len(figures))
        drawings[chart.name], png = charts.render(chart, ("svg", "png"))
        files.write_bytes(out / "figures" / f"{chart.name}.svg", drawings[chart.name])
        files.write_bytes(out / "figures" / f"{chart.name}.png", png)
    frames = {table.name: table.shown if table.data is None else table.data for table in report.blocks(Table)}
    frames |= {"results": report.findings.table(), "quality_by_session": quality.by_session(tables)}
    spreadsheets.write_csv(frames, out / "tables", progress)
    numbers = json.dumps(report.findings.numbers(), ensure_ascii=False, indent=1, allow_nan=False)
    files.write_text(out / "results.json", numbers + "\n")
    files.write_text(out / "report.html", document.page(report, drawings))
    return out / "report.html"
