"""The second drive. It is known by a mark in its folder of backups, since letters and names get reused."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.vault import keys, places
from axle_desktop.vault.settings import Settings

MARK = "drive-mark"


def folder_name(held: Settings) -> str:
    """Named for the vault's own key, so that several laptops can share one drive."""
    return f"axle-{keys.fingerprint(held.public_key)}.backups"


def mark_of(folder: Path) -> str:
    """Empty if the folder has none, or can't be read."""
    try:
        return files.read_bytes(folder / MARK, files.MB).decode(errors="replace").strip()
    except AxleError:
        return ""


def mark(folder: Path) -> str:
    """Make the folder and mark it. A mark that a copy of this vault left there is kept."""
    with files.writing(folder):
        folder.mkdir(exist_ok=True)
    if not mark_of(folder):
        files.write_text(folder / MARK, f"{secrets.token_hex(16)}\n")
    return mark_of(folder)


def _mount_points() -> list[Path]:
    return [Path(each.mountpoint) for each in psutil.disk_partitions() if each.fstype]


def _where_it_may_be(chosen: Path) -> Iterator[Path]:
    """Where it was chosen, then the same folder on each drive, in case it has another letter today."""
    yield chosen
    with suppress(OSError):
        for root in _mount_points():
            yield from (root.joinpath(*chosen.parts[cut:]) for cut in range(len(chosen.parts), 0, -1))


def find(held: Settings) -> Path | None:
    """The folder of backups on the second drive, if one is chosen and it is here."""
    if not held.second_drive:
        return None
    name = folder_name(held)
    if not held.drive_mark:  # It was chosen in format 1, so only its backups tell it from another.
        folder = Path(held.second_drive, name)
        return folder if places.backups_in(folder) else None
    folders = (place / name for place in _where_it_may_be(Path(held.second_drive)))
    return next((folder for folder in folders if mark_of(folder) == held.drive_mark), None)


def same_disk(one: Path, other: Path) -> bool:
    """Whether both are on one file system. False if either can't be reached."""
    try:
        return one.stat().st_dev == other.stat().st_dev
    except OSError:
        return False
