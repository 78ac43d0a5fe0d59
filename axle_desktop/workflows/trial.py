"""Playing a study with made-up participants, and writing the report and the exports that it gives."""

import csv
import shutil
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from axle_desktop import assets, files
from axle_desktop.progress import Progress, silent
from axle_desktop.study import templates
from axle_desktop.study.schema import Study
from axle_desktop.workflows import hosting, simulate

_FIRST_ROWS = 20


@dataclass(frozen=True)
class Sheet:
    """The start of one exported table."""

    name: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Trial:
    people: int
    report: Path
    figures: dict[str, bytes]
    """The report's figures as PNG, by name."""
    exports: Path
    sheets: list[Sheet]


def run(study: Study, people: int, progress: Progress = silent) -> Trial:
    """No vault of the researcher's is touched. The files replace those of the trial before."""
    # The statistics take seconds to import, which the editor mustn't wait for.
    from axle_desktop.workflows.analyse import analyse
    from axle_desktop.workflows.export import export

    out = assets.home() / "trial"
    with files.writing(out):
        if out.exists():
            shutil.rmtree(out)
    with hosting.throwaway_vault(study) as vault:
        played = sum(1 for _ in simulate.simulate(vault, people, seed=0, progress=progress))
        report = analyse(vault.dataset(practice=True), out / "report", progress)
        export(vault.dataset(practice=True), "csv", out / "exports", progress)
    figures = {path.stem: path.read_bytes() for path in sorted(report.parent.glob("figures/*.png"))}
    return Trial(
        played, report, figures, out / "exports", list(map(_sheet, sorted(out.glob("exports/*.csv"))))
    )


def example(progress: Progress = silent) -> Path:
    """The report on the built-in study, from made-up participants. It needs no model."""
    return run(templates.study(), 36, progress).report


def _sheet(path: Path) -> Sheet:
    with path.open(encoding="utf-8-sig", newline="") as file:
        columns, *rows = islice(csv.reader(file), _FIRST_ROWS + 1)
    return Sheet(path.stem, columns, rows)
