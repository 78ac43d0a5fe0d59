"""Backing up, choosing the second drive, and restoring."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files, logbook
from axle_desktop.errors import AxleError
from axle_desktop.exchange import reading, restoring
from axle_desktop.exchange.results import Merged
from axle_desktop.language import tr
from axle_desktop.progress import Progress, silent
from axle_desktop.vault import backups, drives, opening, places
from axle_desktop.vault.contents import Contents
from axle_desktop.vault.deciding import LEAP
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange

KEEP = backups.KEEP


@dataclass(frozen=True)
class BackupState:
    last: str
    """When the last backup was made, by this computer's clock. Empty if none was."""
    second_drive: str | None
    warnings: list[str]


def state(vault: Vault) -> BackupState:
    held = vault.settings
    return BackupState(held.backed_up, held.second_drive, backups.warnings(vault))


def back_up(vault: Vault) -> list[str]:
    """Raises if no backup could be made on this computer. Returns warnings."""
    return vault.back_up()


def try_back_up(vault: Vault) -> list[str]:
    """For after work that is already stored: returns warnings, one of which may be that it failed."""
    return vault.try_back_up()


def backups_of(vault: Vault) -> list[Path]:
    return [path for folder in backups.folders(vault) for path in places.backups_in(folder)]


def use_drive(vault: Vault, drive: Path | None) -> list[str]:
    """Choose the second drive, or none, and back up. Returns warnings."""
    held, told = vault.settings, []
    drive = drive and drive.resolve()
    mark = drives.mark(drive / drives.folder_name(held)) if drive else ""
    earlier = set(held.earlier_drives) - {str(drive)}
    same = mark == held.drive_mark if held.drive_mark else str(drive) == held.second_drive
    if held.second_drive and not same:
        earlier.add(held.second_drive)
        told.append(
            tr(
                "Withdrawals no longer reach the backups on the drive that was at {second_drive}. Delete "
                "the folder {held} there.",
                second_drive=held.second_drive,
                held=drives.folder_name(held),
            )
        )
    vault.change(
        second_drive=drive and str(drive),
        drive_mark=mark,
        drive_withdrawals=0,
        earlier_drives=sorted(earlier),
    )
    if drive and drives.same_disk(drive, vault.path):
        told.append(
            tr("{drive} is on the same disk as the vault, so both would be lost together.", drive=drive)
        )
    return told + vault.try_back_up()


def restore_into(vault: Vault, folders: list[Path] | None = None, progress: Progress = silent) -> Merged:
    """Merge the vault's backups into it, with those in `folders` and what its damaged files hold."""
    others = [folder for folder in folders or [] if not restoring.is_anothers(folder, vault.settings)]
    paths = [*backups_of(vault), *(each for folder in others for each in places.backups_in(folder))]
    damaged = places.damaged(vault.path)

    def read(path: Path) -> Contents:
        if path not in damaged:
            with suppress(Damaged):
                return reading.read(path, vault, progress)
        return restoring.read_damaged(path, vault)

    found = dict.fromkeys(path.resolve() for path in [*paths, *damaged])
    return exchange.merge_each(vault, found, read, progress)


def restore(
    path: Path, passphrase: str, drive: Path | None = None, progress: Progress = silent
) -> tuple[Vault, Merged]:
    """Open a vault, afresh if it is damaged or gone, and merge into it every backup that can be found."""
    elsewhere = restoring.folders_under(drive) if drive else []
    vault = _open_if_sound(path, passphrase, elsewhere)
    rebuilt = vault is None
    vault = vault or Vault.open(path, restoring.rebuild(path, passphrase, elsewhere))
    try:
        _follow_drive(vault, elsewhere)
        merged = restore_into(vault, elsewhere, progress)
        if rebuilt and (held := vault.settings).role is Role.LEAD:
            # The lost file may have sent amendments and updates that no backup knows of.
            floor = max(held.amendment, held.amendment_floor) + LEAP
            vault.change(update_number=held.update_number + LEAP, amendment_floor=floor)
            vault.try_back_up()
        if drive and not elsewhere:
            merged.warnings.append(tr("No backups were found in {drive}.", drive=drive))
        merged.warnings[:] = dict.fromkeys([*vault.notices, *merged.warnings])
        vault.notices.clear()
    except BaseException:
        vault.close()
        raise
    logbook.note("restored", rebuilt=rebuilt)
    return vault, merged


def _open_if_sound(path: Path, passphrase: str, elsewhere: list[Path]) -> Vault | None:
    with files.writing(path):
        if not path.exists():
            return None
    try:
        return Vault.open(path, passphrase)
    except Damaged:
        return None
    except WrongPassphrase:
        # With no backup beside it, a damaged first page looks the same. The drive's backups can tell.
        found = (each for folder in elsewhere for each in places.backups_in(folder))
        candidates = opening.keys_for(passphrase)
        if not any(opening.opens_with(each, candidates) for each in found):
            raise
        return None


def _follow_drive(vault: Vault, elsewhere: list[Path]) -> None:
    """On another computer, the second drive is at another path."""
    held = vault.settings
    for folder in elsewhere:
        if held.drive_mark and drives.mark_of(folder) == held.drive_mark and not drives.find(held):
            with suppress(AxleError):
                vault.change(second_drive=str(folder.resolve().parent))
