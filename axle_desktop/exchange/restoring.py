"""Putting a sound file in the place of a vault that is damaged or gone, and salvaging the damaged one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from axle_desktop.errors import AxleError, BadInput, NewerFormat
from axle_desktop.language import marked, tr
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import contents, drives, opening, places, salvage
from axle_desktop.vault.contents import Contents, Origin
from axle_desktop.vault.database import Database, Key
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from axle_desktop.vault.settings import Settings
from axle_desktop.vault.store import Store
from axle_desktop.vault.vault import write_empty

_PARTS = {
    "sessions": marked("Part of its list of sessions"),
    "sealed": marked("Part of its sealed sessions"),
    "ledgers": marked("Part of its codes and verdicts"),
    "cards": marked("Part of its decisions on cards"),
}


def folders_under(drive: Path) -> list[Path]:
    """The folders with backups in them: this one, or those that it holds."""
    inside = (each for each in places.listing(drive) if each.name.endswith(".backups"))
    return [folder for folder in (drive, *inside) if places.backups_in(folder)]


def is_anothers(folder: Path, held: Settings) -> bool:
    """Whether a folder on a shared drive is named for another vault."""
    return (
        folder.name.startswith("axle-")
        and folder.name.count("-") == 3
        and (folder.name != drives.folder_name(held))
    )


def rebuild(path: Path, passphrase: str, elsewhere: list[Path]) -> Key:
    """Put the newest sound backup in the vault's place, or else an empty vault with its settings.

    The file that was there is kept under another name. Returns the key that opens the new one.
    """
    candidates = opening.keys_for(passphrase)
    with opening.locked(path):
        found = places.backups(path) + [each for folder in elsewhere for each in places.backups_in(folder)]
        if not any(opening.opens_with(each, candidates) for each in places.backups(path)):
            _require_one_vault(elsewhere, candidates)
        for source in _sound(found, candidates):
            opening.set_aside(path)
            source.copy_to(path)
            return source.key
        for file in [path, *reversed(places.damaged(path)), *found]:
            for key in candidates:
                if remains := _settings_in(file, key):
                    opening.set_aside(path)
                    write_empty(path, key, *remains)
                    return key
    if not found:
        raise BadInput(
            tr("No backup of {name} was found. Choose the drive that holds its backups.", name=path.name)
        )
    if not any(opening.opens_with(each, candidates) for each in found):
        raise WrongPassphrase(path)
    raise BadInput(
        tr("All the backups of {name} that were found are damaged. Try another drive.", name=path.name)
    )


def _require_one_vault(folders: list[Path], candidates: list[Key]) -> None:
    names = {
        folder.name
        for folder in folders
        if any(opening.opens_with(each, candidates) for each in places.backups_in(folder))
    }
    if len(names) > 1:
        raise BadInput(
            tr(
                "That passphrase opens the backups of {count} vaults there. Choose this vault's folder: "
                "{names}.",
                count=len(names),
                names=" or ".join(sorted(names)),
            )
        )


def _sound(backups: list[Path], candidates: list[Key]) -> Iterator[Database]:
    """Those beside the vault come first, since they are surely its own. The rest are merged in later."""
    for backup in backups:
        for key in candidates:
            try:
                database = opening.unlock(backup, key, read_only=True)
            except NewerFormat:
                raise
            except AxleError:
                continue
            try:
                yield database
            finally:
                database.close()


def _settings_in(file: Path, key: Key) -> tuple[StudyVersion, Settings] | None:
    with suppress(AxleError, ValueError):
        if salvaged := salvage.read(file, key):
            with salvaged.store as store:
                held = store.settings
                if "identity" in held.model_fields_set and held.version in store.versions.hashes():
                    return store.versions.current, held
    return None


def read_damaged(path: Path, into: Store) -> Contents:
    """What can still be read in a damaged file of this vault."""
    salvaged = salvage.read(path, into.database.key)
    if salvaged is None:
        raise BadInput(
            tr("Nothing in {name} can be read, so work that only it held is missing.", name=path.name)
        )
    with salvaged.store as store:
        try:
            whole = "identity" in store.settings.model_fields_set
        except ValueError:
            whole = False
        if not whole:
            store.change(**dict(into.settings))
        for version in into.versions.all():
            store.versions.add(version)
        found = contents.of_copy(store, into)
        if found.origin is not Origin.THIS_VAULT:
            raise Damaged(path)
        copies, cut_short = salvage.sessions(store)
    held = {version.hash for version in found.versions}
    lost = [tr("The latest part of one session")] * len(cut_short - into.sessions.digests())
    lost += [tr(what) for table, what in _PARTS.items() if table in salvaged.broken]
    return replace(
        found,
        source=tr("What could be read from the damaged file."),
        stamp="",
        sessions=copies,
        already_held=(),
        position=found.position if found.position.version in held else replace(found.position, version=""),
        rejected=[(what, tr("it is on a damaged page")) for what in lost],
    )
