"""From a dataset to a report, and from a report to its folder of files."""

import json
import re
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
from axle_desktop.workflows import coded_results

ADDITIONS: tuple[Callable[[Dataset, Tables], Addition | None], ...] = (coded_results.addition,)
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
    page = out / "report.html"
    _remove_outdated(page, {("figure", name) for name in drawings} | {("table", name) for name in frames})
    files.write_text(page, document.page(report, drawings))
    return page


def _remove_outdated(page: Path, current: set[tuple[str, str]]) -> None:
    """Remove the files of an earlier report's figures and tables that this one lacks, and no others."""
    with files.writing(page):
        earlier = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
        for kind, name in set(re.findall(r' id="(figure|table)-(\w+)"', earlier)) - current:
            for ending in ("svg", "png") if kind == "figure" else ("csv",):
                (page.parent / f"{kind}s" / f"{name}.{ending}").unlink(missing_ok=True)
