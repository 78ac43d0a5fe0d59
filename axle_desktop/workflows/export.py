"""The formats that data can be exported in."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.errors import BadInput
from axle_desktop.export import labelled, nested, spreadsheets
from axle_desktop.export.sheets import sheets
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.workflows.coding import write_qdpx
from axle_desktop.workflows.releasing import write_release

WARNING = "Exports aren't encrypted, and hold participants' own words. A later withdrawal won't reach them."
Writer = Callable[[Dataset, Path, Progress], object]


@dataclass(frozen=True)
class Format:
    label: str
    suffix: str
    """The file's ending, or nothing for a folder."""
    write: Writer
    write_raw: Writer | None = None


def _csv(dataset: Dataset, path: Path, progress: Progress, raw: bool = False) -> None:
    spreadsheets.write_csv(sheets(tabulate(dataset, progress)), path, progress, raw=raw)


def _raw_csv(dataset: Dataset, path: Path, progress: Progress) -> None:
    _csv(dataset, path, progress, raw=True)


def _xlsx(dataset: Dataset, path: Path, progress: Progress) -> None:
    spreadsheets.write_xlsx(sheets(tabulate(dataset, progress)), path, progress)


def _jsonl(dataset: Dataset, path: Path, progress: Progress) -> None:
    nested.write_jsonl(tabulate(dataset, progress), path)


def _lewidi(dataset: Dataset, path: Path, progress: Progress) -> None:
    nested.write_lewidi(tabulate(dataset, progress), path)


def _spss(dataset: Dataset, path: Path, progress: Progress) -> None:
    labelled.write_spss(tabulate(dataset, progress), path, progress)


def _stata(dataset: Dataset, path: Path, progress: Progress) -> None:
    labelled.write_stata(tabulate(dataset, progress), path, progress)


FORMATS = {
    "csv": Format("CSV: a folder of tidy tables, with a data dictionary", "", _csv, _raw_csv),
    "xlsx": Format("Excel workbook: the same tables, one a sheet", ".xlsx", _xlsx),
    "spss": Format("SPSS: a folder of the same tables, with labels", "", _spss),
    "stata": Format("Stata: a folder of the same tables, with labels", "", _stata),
    "jsonl": Format("JSON Lines: one session a line", ".jsonl", _jsonl),
    "lewidi": Format("LeWiDi JSON: soft labels, with each annotator's narrative", ".json", _lewidi),
    "qdpx": Format("REFI-QDA project: text and codes, for qualitative software", ".qdpx", write_qdpx),
    "release": Format("Release: only reviewed, redacted text, to publish", ".zip", write_release),
}


def export(
    dataset: Dataset, format: str, out: Path, progress: Progress = silent, *, raw: bool = False
) -> None:
    chosen = FORMATS[format]
    write = chosen.write_raw if raw else chosen.write
    if write is None:
        raise BadInput(f"--raw is for CSV; {format} always holds text as it was typed. Leave it out.")
    if ".axle" in out.suffix.casefold() or out.name.casefold().endswith(".axle.recovery"):
        raise BadInput(
            f"{out.name} is the name of one of axle's own files. Choose another, so that none is lost."
        )
    files.make_folder(out.parent)
    write(dataset, out, progress)
