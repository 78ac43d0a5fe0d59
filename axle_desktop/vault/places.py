"""The names of what lies beside a vault. The first window uses this, so it imports nothing slow."""

import re
from pathlib import Path

SUFFIX = ".axle"
WITHDRAWN = "withdrawn"
"""The name of the list of withdrawals in a folder of backups."""
RECORDINGS = "recordings"
_BACKUP = re.compile(r"backup-([0-9]{6})\.axle")


def _beside(vault: Path, ending: str) -> Path:
    return vault.with_name(f"{vault.name}.{ending}")


def recovery(vault: Path) -> Path:
    return _beside(vault, "recovery")


def withdrawn(vault: Path) -> Path:
    """Ids of withdrawn sessions are also kept beside the vault, so that a restore can't bring them back."""
    return _beside(vault, WITHDRAWN)


def lock(vault: Path) -> Path:
    return vault.with_name(f".{vault.name}.lock")


def backup_folder(vault: Path) -> Path:
    return _beside(vault, "backups")


def recordings(vault: Path) -> Path:
    """The folder of a vault's recordings, or of those that all the backups in a folder share."""
    return vault.with_name(RECORDINGS) if is_backup(vault) else _beside(vault, RECORDINGS)


def journal(vault: Path) -> Path:
    return vault.with_name(f"{vault.name}-journal")


def listing(folder: Path) -> list[Path]:
    """What a folder holds, by name. A folder that is missing, locked or unreadable holds nothing."""
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def backup(folder: Path, number: int) -> Path:
    return folder / f"backup-{number:06}{SUFFIX}"


def backup_number(path: Path) -> int:
    return int(path.stem.removeprefix("backup-"))


def is_backup(path: Path) -> bool:
    return bool(_BACKUP.fullmatch(path.name))


def backups_in(folder: Path) -> list[Path]:
    """Newest first."""
    return list(filter(is_backup, reversed(listing(folder))))


def backups(vault: Path) -> list[Path]:
    return backups_in(backup_folder(vault))


def damaged(vault: Path) -> list[Path]:
    """Earlier files of this vault. Restoring never deletes one."""
    name = re.compile(rf"{re.escape(vault.name)}\.damaged-\d+")
    return [path for path in listing(vault.parent) if name.fullmatch(path.name)]
