"""Reviewing what people typed, and writing the release."""

from pathlib import Path

from axle_desktop.export.zips import write_zip
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.release import contents
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.statement import statement
from axle_desktop.vault.vault import Vault

__all__ = ["Reviewer", "begin_review", "dataset", "has_practice", "write_release"]


def begin_review(vault: Vault, progress: Progress = silent, *, practice: bool = False) -> Reviewer:
    """The review of the real sessions, or else of the practice ones, at its first open passage."""
    return Reviewer(vault, progress, practice=practice)


def has_practice(vault: Vault) -> bool:
    """Whether the vault holds a practice session."""
    return any(each.practice for each in vault.sessions.summaries())


def dataset(vault: Vault, *, practice: bool = False) -> Dataset:
    """The real sessions, or else the practice ones, to export a release from."""
    return vault.dataset(practice)


def write_release(dataset: Dataset, path: Path, progress: Progress = silent) -> None:
    """Write a zip of the release's tables and its data statement."""
    import pandas as pd  # Slow to import, and reviewing never needs it.

    from axle_desktop.export.spreadsheets import to_csv

    release = contents.gather(dataset, progress)
    members = {
        f"{name}.csv": to_csv(pd.DataFrame(rows, columns=columns, dtype=object))
        for name, (columns, rows) in contents.tables(release).items()
    }
    write_zip(path, members | {"data-statement.md": statement(dataset, release).encode()})
