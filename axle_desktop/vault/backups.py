"""Numbered copies of a vault: beside it, and on a second drive when one is chosen.

A backup is *covered* once the vault holds all that it holds, because the vault wrote it or has merged it.
Only a covered backup is ever deleted, and only after a newer one in its folder has been read back.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import clock, files, logbook
from axle_desktop.errors import AxleError, DiskFull
from axle_desktop.language import tr
from axle_desktop.records.session import Status, Tombstone
from axle_desktop.signatures import Signature
from axle_desktop.vault import contents, drives, keys, merging, places, rekeying, sealing, tombstones
from axle_desktop.vault.contents import Origin
from axle_desktop.vault.database import Database
from axle_desktop.vault.errors import Damaged
from axle_desktop.vault.shelf import Shelf
from axle_desktop.vault.store import Store

KEEP = 5
_NOTHING_READABLE = 2**62


@dataclass(frozen=True)
class Made:
    failure: AxleError | None
    """Why no backup was made beside the vault, if none was."""
    warnings: list[str]


def folders(store: Store) -> list[Path]:
    """The folder beside the vault, then the second drive's if it is here."""
    return [places.backup_folder(store.path), *filter(None, [drives.find(store.settings)])]


def shelves(store: Store) -> list[Shelf]:
    """The vault's recordings, and then each backup folder's copy of them."""
    return [store.shelf, *(Shelf(folder / places.RECORDINGS) for folder in folders(store))]


def before_migration(store: Store) -> None:
    """Back up a vault whose tables are still in an older format."""
    folder = places.backup_folder(store.path)
    _write(store, folder, _next_number(store, [folder]))


def catch_up(store: Store) -> list[str]:
    """Take in the withdrawals and the work that only the backups know of. Returns what to tell a person."""
    told = _take_withdrawals(store, places.withdrawn(store.path))
    told += _take_folder(store, places.backup_folder(store.path), Origin.THIS_VAULT)
    if drive := drives.find(store.settings):
        told += _take_folder(store, drive, Origin.CLONE)
    return told


def _take_withdrawals(store: Store, listed: Path) -> list[str]:
    unheard = tombstones.read_list(listed) - store.tombstones.ids()
    if not unheard:
        return []
    found = contents.Contents(listed, Origin.OTHER, tombstones=[Tombstone(session=each) for each in unheard])
    return [
        tr(
            "Withdrawals that this copy of the vault hadn't heard of, now applied: {count}.",
            count=len(unheard),
        ),
        *merging.merge(store, found).warnings,
    ]


def _take_folder(store: Store, folder: Path, origin: Origin) -> list[str]:
    for backup, old in rekeying.outdated(store, folder) if store.database.on_disk else ():
        with _attempt():
            rekeying.bring_up_to_date(store, backup, old)
    told, gained = _take_withdrawals(store, folder / places.WITHDRAWN), False
    for backup in _uncovered(store, folder):
        try:
            with Store.peek(backup, store.database.key) as source:
                found = contents.of_copy(source, store, origin)
        except AxleError as error:  # It stays where it is. Restoring reads what it can of it.
            logbook.failure(error)
            continue
        if found.origin is origin:
            plan = merging.merge(store, found)
            gained, told = gained or plan.adds_work, told + plan.warnings
    if store.database.on_disk:
        with _attempt():
            store.shelf.take_from(Shelf(folder / places.RECORDINGS), store.tombstones.ids())
    if gained:
        told.append(
            tr(
                "The backups in {folder} held work that this vault lacked, which is now in it. This "
                "happens when an old copy is put back, or a copy runs on another computer.",
                folder=folder,
            )
        )
    return told


def _uncovered(store: Store, folder: Path) -> list[Path]:
    covered = store.post.covered()
    return [each for each in places.backups_in(folder) if files.stamp(each) not in covered]


def unread(store: Store) -> list[Path]:
    """The backups within reach that aren't covered. After `catch_up`, those that can't be read."""
    return [each for folder in folders(store) for each in _uncovered(store, folder)]


def _stale(store: Store, folder: Path) -> list[Path]:
    """The covered backups that may hold a session which has since been withdrawn or sealed."""
    stamps = store.post.covered_before(len(store.tombstones.ids()), store.settings.sealings)
    return [each for each in places.backups_in(folder) if files.stamp(each) in stamps]


def _with_withdrawn_voices(store: Store) -> list[Shelf]:
    withdrawn = store.tombstones.ids()
    return [each for each in shelves(store) if each.sessions() & withdrawn]


def erasure_unfinished(store: Store) -> bool:
    """Whether the vault's file, or a backup within reach, may hold words that are to be erased or sealed."""
    unfinished = store.settings.needs_scrub or bool(sealing.due(store) or _with_withdrawn_voices(store))
    return unfinished or any(_stale(store, folder) for folder in folders(store))


def make(store: Store) -> Made:
    """Seal, back up in each folder, and finish erasing everywhere. No failure stops a later step."""
    told: list[str] = []
    with _attempt():
        told += catch_up(store)
    with _attempt():
        sealing.seal(store)
    for shelf in _with_withdrawn_voices(store):
        with _attempt():
            shelf.erase(store.tombstones.ids())
    with _attempt():
        _scrub(store)
    beside, *drive = everywhere = folders(store)
    number = _next_number(store, everywhere)
    with _attempt():
        store.change(backup_number=number)
    for folder in drive:
        with _attempt():
            store.change(drive_mark=store.settings.drive_mark or drives.mark(folder))
        if error := _back_up_in(store, folder, number):
            told.append(tr("No backup was made on the second drive. {error}", error=error))
        with _attempt():
            if not _stale(store, folder):
                store.change(drive_withdrawals=len(store.tombstones.ids()))
    if not (failure := _back_up_in(store, beside, number)):
        with _attempt():
            store.change(backed_up=clock.now().isoformat(timespec="seconds"))
    for shelf in shelves(store)[1:]:  # These come last, so that they never take a backup's room.
        with _attempt():
            shelf.take_from(store.shelf, store.tombstones.ids())
    logbook.note("backed up", number=number, failed=bool(failure), second_drive=len(drive))
    return Made(failure, told + warnings(store))


@contextmanager
def _attempt() -> Iterator[None]:
    """For a step that the next backup tries again, and whose effect `warnings` checks."""
    try:
        yield
    except AxleError as error:
        logbook.failure(error)


def _scrub(store: Store) -> None:
    if store.settings.needs_scrub:
        tombstones.extend_list(places.withdrawn(store.path), store.tombstones.ids())
        files.remove_leftovers(store.path.parent, store.path.name)
        store.database.scrub()
        store.change(needs_scrub=False)


def _next_number(store: Store, everywhere: list[Path]) -> int:
    taken = [places.backup_number(each) for folder in everywhere for each in places.backups_in(folder)]
    return max([store.settings.backup_number, *taken]) + 1


def _back_up_in(store: Store, folder: Path, number: int) -> AxleError | None:
    """Returns why no new backup was made there, if none was."""
    failure = None
    with _attempt():
        tombstones.extend_list(folder / places.WITHDRAWN, store.tombstones.ids())
    try:
        files.remove_leftovers(folder)
        newest = _write(store, folder, number)
    except AxleError as error:
        logbook.failure(error)
        failure = error
    else:
        with _attempt():
            sealings = store.settings.sealings if store.sessions.digests() else _NOTHING_READABLE
            store.post.cover(files.stamp(newest), len(store.tombstones.ids()), sealings)
            tombstones.extend_list(folder / places.WITHDRAWN, store.tombstones.ids())
            uncovered = _uncovered(store, folder)
            for old in [each for each in places.backups_in(folder) if each not in uncovered][KEEP:]:
                delete(old)
    for old in _stale(store, folder):
        with _attempt():
            try:
                _erase_in(store, old)
            except Damaged:
                if failure:
                    raise
                delete(old)
    return failure


def _write(store: Store, folder: Path, number: int) -> Path:
    path = places.backup(folder, number)
    with files.writing(folder):
        folder.mkdir(exist_ok=True)
    store.database.copy_to(path)
    with suppress(DiskFull):  # The backup is whole without it, and every other recovery file says the same.
        keys.write_recovery(path, store.passphrase, store.settings.study_public_key)
    return path


def _erase_in(store: Store, backup: Path) -> None:
    """Rewrite a backup without the withdrawn sessions, and with the sealed ones sealed. All else stays."""
    withdrawn = store.tombstones.all()
    with files.replacing(backup, over=Signature.VAULT) as temporary:
        shutil.copyfile(backup, temporary)
        with closing(Database(temporary, store.database.key)) as copy:
            copy.check()
            tombstones.erase(copy, withdrawn)
            sealing.seal_in(copy, store)
            copy.scrub()
        store.database.read_back(temporary)
    store.post.cover(files.stamp(backup), len(withdrawn), store.settings.sealings)


def delete(backup: Path) -> None:
    files.remove(backup)
    files.remove(places.recovery(backup))


def warnings(store: Store) -> list[str]:
    """What is wrong with the backups right now."""
    held, drive, told = store.settings, drives.find(store.settings), []
    if held.second_drive and not drive:
        told.append(
            tr(
                "The second drive ({second_drive}) isn't here or can't be read, so it gets no backups. "
                "Plug it in, or choose it again on the Backups page.",
                second_drive=held.second_drive,
            )
        )
        if held.drive_withdrawals < len(store.tombstones.ids()):
            told.append(tr("Its backups may still hold withdrawn answers, until it is back and you back up."))
    remedy = tr("Make room there, or make it writable, then back up.")
    answers = (
        tr("withdrawn answers, or readable ones that are now sealed")
        if held.sealings
        else tr("withdrawn answers")
    )
    if sealing.due(store):
        told.append(tr("Some finished sessions aren't sealed yet. {remedy}", remedy=remedy))
    for folder in folders(store):
        if _stale(store, folder):
            told.append(
                tr(
                    "Older backups in {folder} may still hold {answers}. {remedy}",
                    folder=folder,
                    answers=answers,
                    remedy=remedy,
                )
            )
        if rekeying.outdated(store, folder):
            told.append(
                tr(
                    "Older backups in {folder} still open with a former passphrase. {remedy}",
                    folder=folder,
                    remedy=remedy,
                )
            )
    for shelf in _with_withdrawn_voices(store):
        told.append(
            tr("{folder} still holds withdrawn recordings. {remedy}", folder=shelf.folder, remedy=remedy)
        )
    for shelf in shelves(store)[1:]:
        lacking = {session for session, _ in shelf.lacking(store.shelf, store.tombstones.ids())}
        if lacking and any(
            each.id in lacking and each.status is not Status.OPEN for each in store.summaries()
        ):
            told.append(
                tr(
                    "Some recordings aren't backed up in {folder}. {remedy}",
                    folder=shelf.folder,
                    remedy=remedy,
                )
            )
    if held.needs_scrub:
        told.append(
            tr(
                "Unused space in {path} may still hold {answers}. {remedy}",
                path=store.path,
                answers=answers,
                remedy=remedy,
            )
        )
    return told


def beyond_erasing(store: Store) -> list[str]:
    """A warning for each copy of the vault that is known, but from which nothing can be erased."""
    return [
        *(
            tr(
                "Backups left on an earlier second drive, in {folder}, may still hold withdrawn answers. "
                "Delete that folder if you haven't.",
                folder=folder,
            )
            for folder in store.settings.earlier_drives
        ),
        *(
            tr(
                "{path} is a damaged copy of this vault, from which nothing can be erased. Delete it.",
                path=path,
            )
            for path in places.damaged(store.path)
        ),
        *(
            tr(
                "{path} couldn't be read or rewritten, so it may still hold withdrawn answers. Restore "
                "from backups, to save what can be read of it, then delete it.",
                path=path,
            )
            for path in unread(store)
        ),
    ]
