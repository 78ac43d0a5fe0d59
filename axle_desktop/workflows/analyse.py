"""From a dataset to a report, and from a report to its folder of files."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from axle_desktop import files
from axle_desktop.analysis import run, selection
from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.errors import BadInput
from axle_desktop.export import spreadsheets
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.report import charts, document, paper, quality, script
from axle_desktop.report.parts import Addition, Chart, Report, Table
from axle_desktop.workflows import coded_results

ADDITIONS: tuple[Callable[[Dataset, Tables], Addition | None], ...] = (coded_results.addition,)
"""Each may add sections and numbers to the report. It is given the tables without the excluded sessions."""
_PAGE_KINDS, _COLUMN_KINDS = ("svg", "pdf", "png"), ("svg", "pdf")


@dataclass(frozen=True)
class Read:
    """A source's data in memory. It needs no open vault."""

    tables: Tables
    rest: Dataset
    """The versions and ledgers, without the sessions."""


@dataclass(frozen=True)
class Analysed:
    report: Report
    everyone: Tables
    """The part of the data that was asked for, excluded sessions and all."""


def read(dataset: Dataset, progress: Progress = silent) -> Read:
    return Read(tabulate(dataset, progress), replace(dataset, sessions=tuple))


def conditions(typed: Sequence[str]) -> dict[str, list[str]]:
    """`COLUMN=VALUE` texts, by column. A row must meet one condition on each column."""
    wanted: dict[str, list[str]] = {}
    for each in typed:
        column, sign, value = each.partition("=")
        if not (sign and column.strip()):
            raise BadInput(f"“{each}” isn't a condition. Write it as COLUMN=VALUE, such as site=North.")
        wanted.setdefault(column.strip(), []).append(value.strip())
    return wanted


def report_on(
    data: Read, progress: Progress = silent, *, where: selection.Where | None = None, by: str | None = None
) -> Analysed:
    tables = selection.where(data.tables, where or {})
    analysis = run.analyse(tables, progress, by)
    additions = (add(data.rest, analysis.tables) for add in ADDITIONS)
    return Analysed(document.compose(analysis, list(filter(None, additions))), tables)


def analyse(
    dataset: Dataset,
    out: Path,
    progress: Progress = silent,
    *,
    where: selection.Where | None = None,
    by: str | None = None,
) -> Path:
    """Analyse the data and `save` the report."""
    return save(report_on(read(dataset, progress), progress, where=where, by=by), out, progress)


def save(analysed: Analysed, out: Path, progress: Progress = silent) -> Path:
    """Write the report, its figures, its tables and `results.json` into `out`. Returns the report's path."""
    report = analysed.report
    for folder in ("figures", "paper"):
        files.make_folder(out / folder)
    figures, drawings = list(report.blocks(Chart)), {}
    for done, chart in enumerate(figures):
        progress("Drawing figures", done, len(figures))
        drawn = charts.render(chart, _PAGE_KINDS)
        drawings[chart.name] = drawn[0]
        drawn += charts.render(chart, _COLUMN_KINDS, column=True) if chart.column_height else []
        for path, content in zip(_files(out, "figure", chart.name), drawn, strict=False):
            files.write_bytes(path, content)
    frames = {table.name: table.shown if table.data is None else table.data for table in report.blocks(Table)}
    results, tables = report.findings.table(), analysed.everyone
    for measure in filter(None, (tables.measure(each.id) for each in tables.plan.indicators)):
        own = results.key.str.contains(f".{measure.name}.", regex=False)
        frames.setdefault(measure.name, results[own | results.key.str.startswith(f"{measure.key}.")])
    frames |= {
        "results": results,
        "quality_by_session": quality.by_session(analysed.everyone),
    }
    spreadsheets.write_csv(frames, out / "tables", progress)
    numbers = json.dumps(report.findings.numbers(), ensure_ascii=False, indent=1, allow_nan=False)
    files.write_text(out / "results.json", numbers + "\n")
    files.write_bytes(out / "paper" / "methods-and-tables.docx", paper.word(report))
    files.write_text(out / "paper" / "methods-and-tables.tex", paper.latex(report))
    files.write_text(out / "paper" / "primary.R", script.r_script(analysed.everyone.included()))
    page = out / "report.html"
    _remove_outdated(page, {("figure", name) for name in drawings} | {("table", name) for name in frames})
    files.write_text(page, document.page(report, drawings))
    return page


def _files(out: Path, kind: str, name: str) -> list[Path]:
    if kind == "table":
        return [out / "tables" / f"{name}.csv"]
    places = (("figures", _PAGE_KINDS), ("paper", _COLUMN_KINDS))
    return [out / folder / f"{name}.{ending}" for folder, endings in places for ending in endings]


def _remove_outdated(page: Path, current: set[tuple[str, str]]) -> None:
    """Remove the files of an earlier report's figures and tables that this one lacks, and no others."""
    with files.writing(page):
        earlier = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
        for kind, name in set(re.findall(r' id="(figure|table)-(\w+)"', earlier)) - current:
            for path in _files(page.parent, kind, name):
                path.unlink(missing_ok=True)
