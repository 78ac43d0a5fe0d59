"""The sessions in a vault: every copy's events, and a summary for lists and counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from axle_desktop.errors import AxleError
from axle_desktop.records import events as ev
from axle_desktop.records.cards import cards_of
from axle_desktop.records.log import Lines, Outcome, digest, reconcile
from axle_desktop.records.session import Session, Status, event_line
from axle_desktop.vault import tables
from axle_desktop.vault.cards import Cards
from axle_desktop.vault.database import Database
from axle_desktop.vault.versions import Versions

_T = tables.sessions
_EVENTS = tables.events
_COPIES = select(_T.c.copy, _T.c.local).where(_T.c.session == bindparam("id")).order_by(_T.c.counted.desc())
_LINES = select(_EVENTS.c.line).where(_EVENTS.c.copy == bindparam("copy")).order_by(_EVENTS.c.position)


@dataclass(frozen=True)
class Summary:
    """What a host may know about a session: no answer, arm or stratum."""

    copy: int
    id: str
    counted: bool
    local: bool
    """It began on this vault, so it can go on here."""
    digest: str
    version: str
    site: str
    scenario: str
    status: Status
    began: str
    flags: frozenset[ev.Flag]
    practice: bool


def _summary(session: str, status: str, flags: str, **rest: Any) -> Summary:
    return Summary(id=session, status=Status(status), flags=frozenset(map(ev.Flag, flags.split())), **rest)


def _derived(session: Session, lines: Lines) -> dict[str, object]:
    start = session.start
    return {
        "session": session.id,
        "digest": digest(lines),
        "version": start.study_version,
        "site": start.site,
        "scenario": start.scenario,
        "status": session.status,
        "began": start.at,
        "flags": " ".join(sorted(session.flags)),
        "practice": start.practice,
    }


def delete_copies(connection: Connection, session_id: str) -> None:
    copies = select(_T.c.copy).where(_T.c.session == session_id)
    connection.execute(_EVENTS.delete().where(_EVENTS.c.copy.in_(copies)))
    connection.execute(_T.delete().where(_T.c.session == session_id))


class Sessions:
    def __init__(self, database: Database, versions: Versions, cards: Cards) -> None:
        self._database = database
        self._versions = versions
        self._cards = cards

    def summaries(self, *, every_copy: bool = False) -> list[Summary]:
        """In the order in which they reached this vault."""
        query = select(_T).order_by(_T.c.copy)
        with self._database.transaction() as connection:
            rows = connection.execute(query if every_copy else query.where(_T.c.counted)).all()
        return [_summary(**row._asdict()) for row in rows]

    def lines(self, copy: int) -> Lines:
        with self._database.transaction() as connection:
            return tuple(connection.scalars(_LINES, {"copy": copy}))

    def copies(self, session_id: str) -> list[Lines]:
        """The one that counts comes first."""
        with self._database.transaction() as connection:
            return [self.lines(row.copy) for row in connection.execute(_COPIES, {"id": session_id}).all()]

    def get(self, session_id: str) -> Session | None:
        copies = self.copies(session_id)
        return Session.from_lines(copies[0]) if copies else None

    def stream(self, *, practice: bool = False) -> Iterator[Session]:
        """The copy that counts of each session, in order of id, one in memory at a time."""
        query = select(_T.c.session).where(_T.c.counted, _T.c.practice == practice).order_by(_T.c.session)
        with self._database.transaction() as connection:
            ids = connection.scalars(query).all()
        return filter(None, map(self.get, ids))

    def append(self, session_id: str, *events: ev.Event) -> Session:
        """Add events to the copy that counts, and return it."""
        with self._database.transaction() as connection:
            row = connection.execute(_COPIES, {"id": session_id}).first()
            if row is None:
                raise AxleError("That session isn't in this vault any more: it was withdrawn.")
            held = self.lines(row.copy)
            lines = (*held, *map(event_line, events))
            session = Session.from_lines(lines)
            self._insert_events(connection, row.copy, lines, len(held))
            connection.execute(_T.update().where(_T.c.copy == row.copy), _derived(session, lines))
            if session.status is Status.COMPLETE:
                self._refresh_cards(session)
            return session

    def put(self, session: Session, lines: Lines, *, local: bool) -> Outcome:
        """Reconcile a copy with those held.

        Callers go through `Vault.merge_session`, which knows tombstones.
        """
        with self._database.transaction() as connection:
            rows = connection.execute(_COPIES, {"id": session.id}).all()
            outcome, keep = reconcile([self.lines(row.copy) for row in rows], lines)
            if outcome is Outcome.ALREADY_HAD:
                return outcome
            if rows:
                delete_copies(connection, session.id)
            local = local or any(row.local for row in rows)
            for rank, kept in enumerate(keep):
                parsed = session if kept is lines else Session.from_lines(kept)
                values = {**_derived(parsed, kept), "counted": rank == 0, "local": local}
                self._insert_events(connection, connection.execute(_T.insert(), values).lastrowid, kept, 0)
                if rank == 0:
                    self._refresh_cards(parsed)
            return outcome

    def _refresh_cards(self, session: Session) -> None:
        self._cards.refresh(
            session.id, cards_of(session, self._versions.get(session.start.study_version).study)
        )

    @staticmethod
    def _insert_events(connection: Connection, copy: int, lines: Lines, first: int) -> None:
        rows = [{"copy": copy, "position": at, "line": lines[at]} for at in range(first, len(lines))]
        connection.execute(_EVENTS.insert(), rows)
