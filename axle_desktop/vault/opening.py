"""Unlocking a vault's file, and telling apart the reasons why it may not open."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import sqlcipher3
from filelock import FileLock, Timeout

from axle_desktop import files
from axle_desktop.errors import AxleError, NewerFormat
from axle_desktop.signatures import PAGE_SIZE
from axle_desktop.vault import keys, migrations, places
from axle_desktop.vault.database import SALT, Database, Key, connect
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


def set_aside(path: Path) -> None:
    """Give a vault's file a `.damaged` name, and its journal, which SQLite would replay into a new file."""
    names = (Path(f"{path}.damaged-{number}") for number in count(1))
    with files.writing(path):
        aside = next(each for each in names if not each.exists() and not places.journal(each).exists())
        for old, new in ((places.journal(path), places.journal(aside)), (path, aside)):
            if old.exists():
                old.rename(new)


def keys_for(passphrase: str | Key) -> list[Key]:
    """One for each spelling that a typed passphrase may stand for."""
    if isinstance(passphrase, Key):
        return [passphrase]
    return [Key(each) for each in keys.spellings(passphrase) if each]


def _first_to_open(path: Path, candidates: list[Key], *, read_only: bool) -> Database | None:
    """The database, under the key that opens its first page, if one does."""
    for key in candidates:
        database = Database(path, key, read_only=read_only)
        try:
            database.format()
        except BaseException as error:
            database.close()
            if not isinstance(error, Damaged):
                raise
        else:
            return database
    return None


def unlock(path: Path, passphrase: str | Key, *, read_only: bool = False) -> Database:
    with files.writing(path):
        if not path.stat().st_size:  # An empty file opens with any key, and would be written to.
            raise Damaged(path)
    candidates = keys_for(passphrase)
    database = _first_to_open(path, candidates, read_only=read_only)
    if database is None:
        raise Damaged(path) if _is_damaged(path, candidates) else WrongPassphrase(path)
    try:
        if database.format() > migrations.FORMAT:
            raise NewerFormat(path.name, database.format(), migrations.FORMAT)
        database.check()
    except BaseException:
        database.close()
        raise
    return database


def opens_with(path: Path, candidates: list[Key]) -> bool:
    """Whether the file's first page can be read with one of these keys."""
    for key in candidates:
        with (
            suppress(AxleError, sqlcipher3.Error, MemoryError),
            closing(connect(path, key, "ro")) as connection,
        ):
            connection.execute("PRAGMA writable_schema = ON")  # Or a file that is cut short is refused whole.
            return bool(connection.execute("PRAGMA user_version").fetchone()[0])
    return False


def _is_damaged(path: Path, candidates: list[Key]) -> bool:
    """SQLCipher gives one error for a wrong key and for damage. A key that opens a backup isn't wrong."""
    with files.writing(path):
        if path.stat().st_size % PAGE_SIZE:
            return True
    # A backup with another salt may be under a former passphrase, unless the damage is in the salt.
    backups = places.backups(path)
    blanked = len(set(salt := _salt(path))) == 1
    alike = [each for each in backups if _salt(each) == salt and not blanked]
    return any(opens_with(file, candidates) for file in (path, *(alike or backups)))


def _salt(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(SALT)
    return b""
