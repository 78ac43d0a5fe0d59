"""Erasing sessions, and remembering that they were erased."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from axle_desktop import files
from axle_desktop.errors import AxleError
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.records.stages import fuller, tombstone_of
from axle_desktop.signatures import WITHDRAWALS_HEADER
from axle_desktop.vault import settings, tables
from axle_desktop.vault.database import Database
from axle_desktop.vault.sealed import SealedCopies
from axle_desktop.vault.sessions import Sessions, delete_copies
from axle_desktop.vault.versions import Versions

_T = tables.tombstones
_ABOUT_A_SESSION = [
    table
    for table in tables.metadata.sorted_tables
    if "session" in table.c and table not in (tables.sessions, tables.tombstones)
]


def read_list(path: Path) -> set[str]:
    """The ids in a list of withdrawals. A list that is missing or unreadable has none."""
    try:
        content = files.read_bytes(path, 100 * files.MB)
    except AxleError:
        return set()
    return {found.decode() for found in re.findall(rb"\b[0-9a-f]{32}\b", content)}


def extend_list(path: Path, ids: Iterable[str]) -> None:
    """Only ever appends: that keeps what a clone has listed, and usually works on a full drive."""
    if missing := sorted(set(ids) - read_list(path)):
        with files.writing(path), path.open("ab") as file:
            file.write(b"\n" if file.tell() else WITHDRAWALS_HEADER + b", format 1\n")
            file.write("\n".join(missing).encode())
            file.flush()
            os.fsync(file.fileno())


def erase(database: Database, tombstones: Iterable[Tombstone]) -> None:
    """Delete every row about these sessions, in a file of any format, and leave their tombstones."""
    with database.transaction() as connection:
        present = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        for tombstone in tombstones:
            delete_copies(connection, tombstone.session)
            for table in _ABOUT_A_SESSION:
                if table.name in present:
                    connection.execute(table.delete().filter_by(session=tombstone.session))
            row = {"session": tombstone.session, "content": tombstone.model_dump_json()}
            connection.execute(_T.insert().prefix_with("OR REPLACE"), row)


def _parse(session_id: str, content: str) -> Tombstone:
    """A withdrawal stands even if its details can't be read."""
    try:
        return Tombstone.model_validate_json(content)
    except ValueError:
        return Tombstone(session=session_id)


class Tombstones:
    def __init__(
        self, database: Database, versions: Versions, sessions: Sessions, sealed: SealedCopies
    ) -> None:
        self._database = database
        self._versions = versions
        self._sessions = sessions
        self._sealed = sealed

    def ids(self) -> frozenset[str]:
        with self._database.transaction() as connection:
            return frozenset(connection.scalars(select(_T.c.session)))

    def all(self) -> list[Tombstone]:
        with self._database.transaction() as connection:
            return [_parse(*row) for row in connection.execute(select(_T).order_by(_T.c.session))]

    def get(self, session_id: str) -> Tombstone | None:
        with self._database.transaction() as connection:
            content = connection.scalar(select(_T.c.content).filter_by(session=session_id))
        return _parse(session_id, content) if content else None

    def of(self, session: Session) -> Tombstone:
        return tombstone_of(session, self._versions.get(session.start.study_version).study)

    def add(self, tombstone: Tombstone) -> bool:
        """Erase all that the vault holds of a session, and say whether it held the session itself.

        The words stay in free pages and in backups until the next backup is made.
        """
        session_id = tombstone.session
        with self._database.transaction():
            held, copies = self.get(session_id), self._sessions.copies(session_id)
            sealed = [each.cover.allocation for each in self._sealed.copies(session_id)]
            found = bool(copies or sealed) or (held is None and bool(self._sessions.unreadable(session_id)))
            known = [tombstone, held or tombstone, *sealed]
            for lines in copies:
                with suppress(Exception):  # No fault in a stored session may stand in the way of erasing it.
                    known.append(self.of(Session.from_lines(lines)))
            if (kept := fuller(self._versions.current.study, *known)) != held:
                erase(self._database, [kept])
            if held is None:
                settings.write(self._database, needs_scrub=True)
            return found
