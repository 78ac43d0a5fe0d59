"""Numbered, rotated copies of a vault: beside it, and on a second drive when one is chosen."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.vault import keys, places, settings, tombstones
from axle_desktop.vault.database import Database

KEEP = 5
WITHDRAWN = "withdrawn"


def second_folder(held: settings.Settings) -> Path | None:
    """Named for the vault's own key, so that several laptops can share one drive."""
    return (
        Path(held.second_drive, f"axle-{keys.fingerprint(held.public_key)}.backups")
        if held.second_drive
        else None
    )


def _number(backup: Path) -> int:
    return int(backup.stem.removeprefix("backup-"))


def make(database: Database, passphrase: str) -> list[str]:
    """Back up. A failure beside the vault is raised; one on the second drive is returned as a warning."""
    held = settings.read(database)
    beside, second = places.backup_folder(database.path), second_folder(held)
    existing = places.backups_in(beside) + (places.backups_in(second) if second else [])
    number = max([held.backup_number, *map(_number, existing)]) + 1
    stale = number - 1 if held.needs_scrub else held.stale_backups
    settings.write(database, backup_number=number, stale_backups=stale)

    def back_up_to(folder: Path) -> None:
        with files.writing(folder):
            folder.mkdir(exist_ok=True)
            for leftover in folder.glob(".*.part*"):
                leftover.unlink()
            path = folder / f"backup-{number:06}.axle"
            tombstones.write_list(folder / WITHDRAWN, tombstones.read_list(places.withdrawn(database.path)))
            database.copy_to(path)
            keys.write_recovery(path, passphrase, held.study_public_key)
            for rank, old in enumerate(places.backups_in(folder)):
                if rank >= KEEP or _number(old) <= stale:
                    old.unlink()
                    places.recovery(old).unlink(missing_ok=True)

    warnings = []
    if second:
        try:
            back_up_to(second)
        except AxleError as error:
            warnings.append(f"No backup was made on the second drive. {error}")
    back_up_to(beside)
    with suppress(AxleError):  # The backup is made, even if there is no room left to say so.
        settings.write(database, backed_up=datetime.now().astimezone().isoformat(timespec="seconds"))
    return warnings
