"""One SQLCipher file: its connection, its transactions, and its errors in a person's words."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlcipher3
from sqlalchemy import Connection, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.vault.errors import Damaged

PAGE_SIZE = 4096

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
_DAMAGE = {11, 26}


def _quoted(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


class Database:
    """A single connection, which threads take turns on."""

    def __init__(self, path: Path, passphrase: str, *, read_only: bool = False) -> None:
        self.path = path
        self._passphrase = passphrase
        self._read_only = read_only
        self._turn = threading.RLock()
        self._open: Connection | None = None
        self._closed = False
        # The `sqlite+pysqlcipher` URL's default pool crashes under threads.
        self._engine = create_engine(
            "sqlite://",
            module=sqlcipher3,
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=1,
            max_overflow=0,
            hide_parameters=True,
        )
        begin = "BEGIN" if read_only else "BEGIN IMMEDIATE"
        event.listen(self._engine, "begin", lambda connection: connection.exec_driver_sql(begin))

    def _connect(self) -> Any:
        address = f"{self.path.absolute().as_uri()}?mode={'ro' if self._read_only else 'rw'}"
        connection = sqlcipher3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA cipher_log_level = NONE")
            connection.execute(f"PRAGMA key = {_quoted(self._passphrase)}")
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _explained(self, written: Path) -> Iterator[None]:
        with self._turn:
            if self._closed:
                raise AxleError(f"{self.path.name} is locked. Unlock it and try again.")
            try:
                yield
            except (DBAPIError, sqlcipher3.Error) as error:
                cause = error.orig if isinstance(error, DBAPIError) else error
                code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
                if code in _DAMAGE:
                    raise Damaged(self.path) from None
                if code in _AS_SYSTEM_ERROR:
                    raise files.explain(OSError(_AS_SYSTEM_ERROR[code], "drive error"), written) from None
                raise

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All or nothing. A transaction begun inside another is part of it."""
        with self._explained(self.path):
            if self._open is not None:
                yield self._open
                return
            try:
                with self._engine.begin() as self._open:
                    yield self._open
            finally:
                self._open = None

    def _outside_transaction(self, statement: str, written: Path | None = None) -> list[Any]:
        with self._explained(written or self.path):
            connection = self._engine.raw_connection()
            try:
                cursor = connection.cursor()
                cursor.execute(statement)
                return list(cursor.fetchall())
            finally:
                connection.close()

    def format(self) -> int:
        return int(self._outside_transaction("PRAGMA user_version")[0][0])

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
        with files.replacing(path) as temporary:
            self._outside_transaction(f"VACUUM INTO {_quoted(temporary.absolute())}", path)
            files.sync(temporary)
            copy = Database(temporary, self._passphrase, read_only=True)
            try:
                copy.check()
            except Damaged:
                raise OSError(errno.EIO, "it read back damaged") from None
            finally:
                copy.close()

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._engine.dispose()
