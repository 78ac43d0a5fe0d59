"""The names of what lies beside a vault. The first window uses this, so it imports nothing slow."""

from pathlib import Path

SUFFIX = ".axle"


def _beside(vault: Path, ending: str) -> Path:
    return vault.with_name(f"{vault.name}.{ending}")


def recovery(vault: Path) -> Path:
    return _beside(vault, "recovery")


def withdrawn(vault: Path) -> Path:
    """Ids of withdrawn sessions are also kept beside the vault, so that a restore can't bring them back."""
    return _beside(vault, "withdrawn")


def lock(vault: Path) -> Path:
    return vault.with_name(f".{vault.name}.lock")


def backup_folder(vault: Path) -> Path:
    return _beside(vault, "backups")


def backups_in(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(f"backup-{'[0-9]' * 6}{SUFFIX}"), reverse=True)


def backups(vault: Path) -> list[Path]:
    return backups_in(backup_folder(vault))


def is_backup(path: Path) -> bool:
    return path in backups_in(path.parent)


def damaged(vault: Path) -> list[Path]:
    """Earlier files of this vault. Restoring never deletes one."""
    return sorted(path for path in vault.parent.iterdir() if path.name.startswith(f"{vault.name}.damaged-"))
