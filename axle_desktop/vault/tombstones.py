"""Erasing sessions, and remembering that they were erased."""

import re
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import select

from axle_desktop import files
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.records.stages import fuller, tombstone_of
from axle_desktop.signatures import Signature
from axle_desktop.vault import settings, tables
from axle_desktop.vault.database import Database
from axle_desktop.vault.sessions import Sessions, delete_copies
from axle_desktop.vault.versions import Versions

_T = tables.tombstones


def read_list(path: Path) -> set[str]:
    content = files.read_bytes(path, 100 * files.MB) if path.exists() else b""
    return {found.decode() for found in re.findall(rb"\b[0-9a-f]{32}\b", content)}


def write_list(path: Path, ids: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in ["# axle withdrawals, format 1", *sorted(ids)])
    files.write_bytes(path, text.encode(), over=Signature.WITHDRAWALS)


class Tombstones:
    def __init__(self, database: Database, versions: Versions, sessions: Sessions) -> None:
        self._database = database
        self._versions = versions
        self._sessions = sessions

    def all(self) -> list[Tombstone]:
        with self._database.transaction() as connection:
            rows = connection.scalars(select(_T.c.content).order_by(_T.c.session))
            return [Tombstone.model_validate_json(content) for content in rows]

    def get(self, session_id: str) -> Tombstone | None:
        with self._database.transaction() as connection:
            content = connection.scalar(select(_T.c.content).filter_by(session=session_id))
        return Tombstone.model_validate_json(content) if content else None

    def of(self, session: Session) -> Tombstone:
        return tombstone_of(session, self._versions.get(session.start.study_version).study)

    def add(self, tombstone: Tombstone) -> bool:
        """Erase all that the vault holds of a session, and say whether it held the session itself.

        The words stay in free pages and in backups until `Vault.finish_erasing` has run.
        """
        session_id = tombstone.session
        with self._database.transaction() as connection:
            held = self.get(session_id)
            copies = [self.of(Session.from_lines(lines)) for lines in self._sessions.copies(session_id)]
            kept = fuller(self._versions.current.study, tombstone, held or tombstone, *copies)
            if kept != held:
                row = {"session": session_id, "content": kept.model_dump_json()}
                connection.execute(_T.insert().prefix_with("OR REPLACE"), row)
            if held is None:
                delete_copies(connection, session_id)
                for table in (tables.drafts, tables.cards, tables.ledgers):
                    connection.execute(table.delete().filter_by(session=session_id))
                settings.write(self._database, needs_scrub=True)
            return bool(copies)
