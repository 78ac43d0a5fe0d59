"""One SQLCipher file: its connection, its transactions, and its errors in a person's words."""

import errno
import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

import sqlcipher3
from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from axle_desktop import files
from axle_desktop.errors import AxleError, DriveError
from axle_desktop.language import tr
from axle_desktop.signatures import Signature
from axle_desktop.vault.errors import Damaged, InUse
from axle_desktop.vault.keys import encoded

ROUNDS = 256_000
"""SQLCipher 4's own, so that stock tools open a vault with its passphrase."""
_SALT = 16

# A rollback journal, not WAL: people copy the one file that they can see, and it must be whole.
_PRAGMAS = (
    "journal_mode = DELETE",
    "synchronous = EXTRA",
    "fullfsync = ON",
    "temp_store = MEMORY",
    "secure_delete = ON",
)

# SQLite's primary result codes.
_AS_SYSTEM_ERROR = {3: errno.EACCES, 8: errno.EROFS, 10: errno.EIO, 13: errno.ENOSPC, 14: errno.EACCES}
_DAMAGE, _BUSY = {11, 26}, 5


# One engine serves every file, so that a statement is compiled once and not once for each backup. It has no
# pool: the default one of the `sqlite+pysqlcipher` URL crashes under threads.
_CREATOR: ContextVar[Callable[[], Any]] = ContextVar("creator")
_ENGINE = create_engine(
    "sqlite://", module=sqlcipher3, creator=lambda: _CREATOR.get()(), poolclass=NullPool, hide_parameters=True
)


def _quoted(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


class Key:
    """A passphrase, and the keys derived from it. A vault's backups share its salt, and so its slow step."""

    def __init__(self, passphrase: str) -> None:
        self.passphrase = passphrase
        self._derived: dict[bytes, bytes] = {}
        self._former: dict[str, Key] = {}

    def former(self, passphrase: str) -> "Key":
        """The key of a passphrase that this one replaced. It is kept, so that it is derived once."""
        return self._former.setdefault(passphrase, Key(passphrase))

    def literal(self, path: Path) -> str:
        """The SQL literal that opens this file, or starts it if it is empty."""
        with files.writing(path), path.open("rb") as file:
            salt = file.read(_SALT)
        salt = salt if len(salt) == _SALT else secrets.token_bytes(_SALT)
        if salt not in self._derived:
            self._derived[salt] = hashlib.pbkdf2_hmac("sha512", encoded(self.passphrase), salt, ROUNDS, 32)
        return _quoted(f"x'{self._derived[salt].hex()}{salt.hex()}'")


def address(path: PurePath, mode: str) -> str:
    """An absolute path as SQLite's URI. SQLite refuses a host there, so a share's goes in the path."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{rest if rest.startswith('/') else f'//{rest}'}?mode={mode}"


def _connect(uri: str, key: str | None) -> Any:
    connection = sqlcipher3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA cipher_log_level = NONE")
        if key:
            connection.execute(f"PRAGMA key = {key}")
    except BaseException:
        connection.close()
        raise
    return connection


def connect(path: Path, key: Key, mode: str = "rw") -> Any:
    """A bare connection, which has read nothing yet."""
    return _connect(address(path.absolute(), mode), key.literal(path))


class Database:
    """A single connection, which threads take turns on."""

    def __init__(self, path: Path, key: Key, *, read_only: bool = False, in_memory: bool = False) -> None:
        """With `in_memory`, it starts empty and `path` is only its name."""
        self.path, self.key = path, key
        self.frozen = False
        self._read_only, self._in_memory = read_only, in_memory
        self._turn = threading.RLock()
        self.closed = False

    @property
    def on_disk(self) -> bool:
        return not self._in_memory

    @cached_property
    def _connection(self) -> Connection:
        token = _CREATOR.set(self._connect)
        try:
            return _ENGINE.connect()
        finally:
            _CREATOR.reset(token)

    def _run(self, statement: str) -> list[Any]:
        cursor = self._connection.connection.cursor()
        cursor.execute(statement)
        return list(cursor.fetchall())

    def _connect(self) -> Any:
        mode = "ro" if self._read_only else "rw"
        connection = _connect(":memory:", None) if self._in_memory else connect(self.path, self.key, mode)
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _explained(self, written: Path) -> Iterator[None]:
        with self._turn:
            if self.closed:
                raise AxleError(tr("{name} is locked. Unlock it and try again.", name=self.path.name))
            try:
                yield
            except (DBAPIError, sqlcipher3.Error) as error:
                cause = error.orig if isinstance(error, DBAPIError) else error
                code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
                if code in _DAMAGE:
                    raise Damaged(self.path) from None
                if code == _BUSY:
                    raise InUse(self.path) from None
                if code in _AS_SYSTEM_ERROR and self.frozen:
                    raise self._unwritable() from None
                if code in _AS_SYSTEM_ERROR:
                    raise files.explain(OSError(_AS_SYSTEM_ERROR[code], "drive error"), written) from None
                raise

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All or nothing. A transaction begun inside another is part of it."""
        with self._explained(self.path):
            if self._connection.in_transaction():
                yield self._connection
                return
            try:
                with self._connection.begin():
                    self._run("BEGIN" if self._read_only or self._in_memory else "BEGIN IMMEDIATE")
                    yield self._connection
            except BaseException:
                self._connection.connection.rollback()  # A COMMIT that fails may leave it open.
                raise

    def _outside_transaction(self, statement: str, written: Path | None = None) -> list[Any]:
        with self._explained(written or self.path):
            return self._run(statement)

    def _value(self, query: str) -> int:
        with self._explained(self.path):
            return int(self._run(query)[0][0])

    def format(self) -> int:
        return self._value("PRAGMA user_version")

    def changes(self) -> int:
        """How many rows have been written since it was opened."""
        return self._value("SELECT total_changes()")

    def check(self) -> None:
        """Read every page. An empty file opens with any key, so it counts as damaged too."""
        if (
            not self.format()
            or self._outside_transaction("PRAGMA cipher_integrity_check")
            or self._outside_transaction("PRAGMA integrity_check") != [("ok",)]
        ):
            raise Damaged(self.path)

    def scrub(self) -> None:
        """Rewrite the file. `secure_delete` alone leaves some erased rows readable."""
        self._outside_transaction("VACUUM")

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy, under the same passphrase, and read it back."""
        if self._in_memory:  # It has no key, so its copy would be in the clear.
            raise self._unwritable()
        with files.replacing(path) as temporary:
            self._outside_transaction(f"VACUUM INTO {_quoted(address(temporary.absolute(), 'rwc'))}", path)
            self.read_back(temporary)

    def export(self, path: Path, literal: str) -> None:
        """Write a copy under another key. SQLCipher's `rekey` works in place, which a crash would spoil."""
        target = _quoted(address(path.absolute(), "rwc"))
        self._outside_transaction(f"ATTACH {target} AS target KEY {literal}", path)
        try:
            self._outside_transaction("SELECT sqlcipher_export('target')", path)
            self._outside_transaction(f"PRAGMA target.user_version = {self.format()}", path)
        finally:
            self._outside_transaction("DETACH target", path)

    def rekey(self, key: Key) -> None:
        """Put a copy under `key` in the file's place, and go on with that."""
        if self._in_memory:
            raise self._unwritable()
        with self._turn:
            with files.replacing(self.path, over=Signature.VAULT) as temporary:
                temporary.touch(0o600)
                self.export(temporary, key.literal(temporary))
                self.read_back(temporary, key)
                self.__dict__.pop("_connection").close()
            self.key = key

    def read_back(self, path: Path, key: Key | None = None) -> None:
        """Raise OSError unless a copy that was just written reads back sound from its drive."""
        files.sync(path)
        with closing(Database(path, key or self.key, read_only=True)) as copy:
            try:
                copy.check()
            except Damaged:
                raise OSError(errno.EIO, "it read back damaged") from None

    def move_to_memory(self) -> "Database":
        """Close the file, and return a copy of it that can be changed without touching any disk."""
        with closing(self):
            found, copy = self.format(), Database(self.path, self.key, in_memory=True)
        source = _quoted(address(self.path.absolute(), "ro"))
        for statement in (
            f"ATTACH {source} AS source KEY {self.key.literal(self.path)}",
            "SELECT sqlcipher_export('main', 'source')",
            "DETACH source",
            f"PRAGMA user_version = {found}",
        ):
            copy._outside_transaction(statement)
        return copy

    def freeze(self) -> None:
        """Refuse every write from now on, so that nothing seems stored that is only in memory."""
        self._outside_transaction("PRAGMA query_only = ON")
        self.frozen = True

    def _unwritable(self) -> DriveError:
        return DriveError(
            tr(
                "{name} is open for reading only. Make room on its disk, or make it writable, and unlock "
                "it again.",
                name=self.path.name,
            )
        )

    def close(self) -> None:
        with self._turn:
            self.closed = True
            if connection := self.__dict__.pop("_connection", None):
                connection.close()
