"""What `import axle_desktop` offers. It is imported on first use, since it brings pandas and SciPy."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import pandas as pd

from axle_desktop.export.sheets import sheets
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.marking.marks import Mark
from axle_desktop.study import templates
from axle_desktop.workflows import analyse as analysis
from axle_desktop.workflows import marking, sources

__all__ = ["Data", "Mark", "Results", "analyse", "identifying_details", "load"]


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """The CSV export's tables. They are copies: changing one changes no vault and no analysis."""

    sessions: pd.DataFrame
    annotations: pd.DataFrame
    turns: pd.DataFrame
    items: pd.DataFrame
    demographics: pd.DataFrame
    spoken: pd.DataFrame
    options: pd.DataFrame
    dictionary: pd.DataFrame
    _read: analysis.Read

    def __repr__(self) -> str:
        """Counts only, so that a notebook or a log isn't filled with participants' words."""
        return f"<Data: {len(self.sessions):,} sessions, {len(self.annotations):,} annotations>"


@dataclass(frozen=True, eq=False)
class Results:
    results: dict[str, float | None] = field(repr=False)
    """What `results.json` holds."""
    reasons: dict[str, str] = field(repr=False)
    """Why each of the results that is `None` couldn't be computed."""
    table: pd.DataFrame = field(repr=False)
    """A row for each test or estimate, with its role, groups, effect size, interval and p."""
    _analysed: analysis.Analysed = field(repr=False)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write what `axle analyse` writes, and return the path of `report.html`."""
        return analysis.save(self._analysed, Path(folder))


def load(
    source: str | os.PathLike[str],
    passphrase: str | None = None,
    *,
    practice: bool = False,
    key: str | os.PathLike[str] | None = None,
) -> Data:
    """Read a vault, even one that the app has open, or the published data. Nothing is written.

    The passphrase defaults to AXLE_PASSPHRASE. A laptop that seals also needs the study key's file.
    Raises `AxleError` with the cause and the remedy.
    """
    with sources.opened(
        Path(source).expanduser(),
        lambda path: sources.peek(path, passphrase),
        practice=practice,
        key=Path(key) if key else None,
    ) as dataset:
        read = analysis.read(dataset)
    return Data(**sheets(read.tables), _read=read)


def analyse(data: Data, *, where: Mapping[str, object] | None = None, by: str | None = None) -> Results:
    """Run the whole analysis. `where` maps a column to a value or a list of them; `by` names a column."""
    wanted = {
        name: [
            str(each)
            for each in (value if isinstance(value, Sequence) and not isinstance(value, str) else [value])
        ]
        for name, value in (where or {}).items()
    }
    analysed = analysis.report_on(data._read, where=wanted, by=by)
    findings = analysed.report.findings
    return Results(findings.numbers(), findings.reasons(), findings.table(), analysed)


@lru_cache(maxsize=1)
def _finder(data: Data | None) -> Finder:
    return (
        Finder(data._read.rest.study, set(data.sessions.site.dropna())) if data else Finder(templates.study())
    )


def identifying_details(text: str, data: Data | None = None) -> list[Mark]:
    """The marks that the release review would show in a text, before any is dismissed.

    They are those of `data`'s study, or else of the default template. It warns if the models are missing.
    """
    if not marking.installed():
        warnings.warn(f"{marking.weaker()} Get them with `axle models get {marking.NAME}`.", stacklevel=2)
    return marking.marks(_finder(data), text)
