"""Unlocking a vault's file, and telling apart the reasons why it may not open."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from axle_desktop import files
from axle_desktop.errors import AxleError, NewerFormat
from axle_desktop.vault import keys, migrations, places
from axle_desktop.vault.database import PAGE_SIZE, Database
from axle_desktop.vault.errors import Damaged, InUse, WrongPassphrase


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so a crash never shuts anyone out."""
    held = FileLock(places.lock(path), blocking=False, thread_local=False)
    with files.writing(path):
        path.parent.stat()  # The lock would make a missing folder, where a stick used to be.
        try:
            held.acquire()
        except Timeout:
            raise InUse(path) from None
    try:
        yield
    finally:
        held.release()


def try_passphrase(path: Path, typed: str, *, read_only: bool) -> tuple[Database, str] | None:
    """The database and the spelling that opens its first page, if one does."""
    for passphrase in filter(None, keys.spellings(typed)):
        database = Database(path, passphrase, read_only=read_only)
        try:
            database.format()
        except BaseException as error:
            database.close()
            if not isinstance(error, Damaged):
                raise
        else:
            return database, passphrase
    return None


def unlock(path: Path, typed: str, *, read_only: bool = False) -> tuple[Database, str]:
    opened = try_passphrase(path, typed, read_only=read_only)
    if opened is None:
        raise Damaged(path) if _first_page_is_at_fault(path, typed) else WrongPassphrase(path)
    database = opened[0]
    try:
        if database.format() > migrations.FORMAT:
            raise NewerFormat(path.name, database.format(), migrations.FORMAT)
        database.check()
    except BaseException:
        database.close()
        raise
    return opened


def _first_page_is_at_fault(path: Path, typed: str) -> bool:
    """SQLCipher gives one error for a wrong key and for a damaged first page; a backup can tell which."""
    if path.stat().st_size % PAGE_SIZE:
        return True
    for backup in places.backups(path)[:1]:
        with suppress(AxleError):
            if opened := try_passphrase(backup, typed, read_only=True):
                opened[0].close()
                return backup.stat().st_size > 0
    return False
