"""Coding, from the sample to the reconciled codes."""

from pathlib import Path

from axle_desktop.export.zips import write_zip
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset


def write_qdpx(dataset: Dataset, path: Path, progress: Progress = silent) -> None:
    from axle_desktop.coding import qdpx

    write_zip(path, qdpx.project_files(dataset, progress))
