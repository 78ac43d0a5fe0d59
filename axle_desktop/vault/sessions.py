"""The sessions in a vault: every copy's events, and a summary for lists and counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, bindparam, select

from axle_desktop import logbook
from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.records import events as ev
from axle_desktop.records.cards import cards_of
from axle_desktop.records.log import Lines, Outcome, digest, reconcile, require_countable
from axle_desktop.records.session import Session, Status, event_line
from axle_desktop.vault import tables
from axle_desktop.vault.cards import Cards
from axle_desktop.vault.database import Database
from axle_desktop.vault.versions import Versions

_T = tables.sessions
_EVENTS = tables.events
_COPIES = (
    select(_T.c.copy, _T.c.local, _T.c.digest)
    .where(_T.c.session == bindparam("id"))
    .order_by(_T.c.counted.desc())
)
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
    sealed: bool = False


@dataclass(frozen=True)
class Unreadable:
    """The stored lines of a session that fails its checks. They are kept as they are, and count nowhere."""

    session: str
    lines: Lines


def parse(lines: Lines) -> Session:
    """Raises ValueError with a reason that quotes nothing from the lines."""
    try:
        require_countable(lines)
        return Session.from_lines(lines)
    except (ValueError, IndexError, RecursionError):
        raise ValueError("its events are malformed") from None


def precedence(lines: Lines) -> tuple[int, ...]:
    """Sorts the diverging copies of a session, so that the one that counts comes first.

    That is a finished one; of two, the one that shares less; then the one in which more was submitted.
    """
    session = Session.from_lines(lines)
    submitted = len(lines) - len(session.all(ev.Flagged)) - len(session.all(ev.Stopped))
    unfinished = session.status is not Status.COMPLETE
    return unfinished, session.quotable, len(session.shared_items), -submitted, -len(lines)


def _is_sound(lines: Lines, expected: str, thorough: bool) -> bool:
    try:
        return digest(lines) == expected and (not thorough or bool(parse(lines)))
    except (ValueError, TypeError):
        return False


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
        self._latest: tuple[str, Lines, Session] | None = None
        """The copy last appended to, by its hash, so that a long session isn't read again for each page."""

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
        return filter(None, map(self._readable, ids))

    def _readable(self, session_id: str) -> Session | None:
        try:
            return self.get(session_id)
        except ValueError as error:
            logbook.failure(error)
            return None

    def digests(self) -> frozenset[str]:
        with self._database.transaction() as connection:
            return frozenset(connection.scalars(select(_T.c.digest)))

    def append(self, session_id: str, *events: ev.Event) -> Session:
        """Add events to the copy that counts, and return it."""
        with self._database.transaction() as connection:
            rows = connection.execute(_COPIES, {"id": session_id}).all()
            if not rows:
                raise AxleError(tr("That session isn't in this vault any more: it was withdrawn."))
            row = rows[0]
            if self._latest and self._latest[0] == row.digest:
                _, held, before = self._latest
            else:
                before = Session.from_lines(held := self.lines(row.copy))
            added = tuple(map(event_line, events))
            lines = held + added
            session = Session(before.events + ev.EVENTS.validate_json(f"[{','.join(added)}]"))
            derived = _derived(session, lines)
            self._latest = (str(derived["digest"]), lines, session) if session.status is Status.OPEN else None
            self._insert_events(connection, row.copy, lines, len(held))
            connection.execute(_T.update().where(_T.c.copy == row.copy), derived)
            if session.status is Status.COMPLETE:
                self._refresh_cards(session)
            if len(rows) > 1:  # The new events may have made it the same as another copy, or a longer one.
                others = [self.lines(each.copy) for each in rows[1:]]
                self.replace(session_id, reconcile(others, lines, precedence)[1])
            return session

    def put(self, session: Session, lines: Lines, *, local: bool) -> Outcome:
        """Reconcile a copy with those held.

        Callers go through `Vault.merge_session`, which knows tombstones.
        """
        with self._database.transaction():
            outcome, keep = reconcile(self.copies(session.id), lines, precedence)
            if outcome is not Outcome.ALREADY_HAD:
                self.replace(session.id, keep, local=local)
            return outcome

    def replace(self, session_id: str, copies: list[Lines], *, local: bool = False) -> None:
        """Make these the copies of a session, the first being the one that counts."""
        with self._database.transaction() as connection:
            if rows := connection.execute(_COPIES, {"id": session_id}).all():
                delete_copies(connection, session_id)
            local = local or any(row.local for row in rows)
            for rank, lines in enumerate(copies):
                session = Session.from_lines(lines)
                values = {**_derived(session, lines), "counted": rank == 0, "local": local}
                self._insert_events(connection, connection.execute(_T.insert(), values).lastrowid, lines, 0)
                if rank == 0:
                    self._refresh_cards(session)

    def make_local(self, ids: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            foreign = set(connection.scalars(select(_T.c.session).where(~_T.c.local)))
            for session_id in foreign.intersection(ids):
                connection.execute(_T.update().where(_T.c.session == session_id), {"local": True})

    def audit(self, *, thorough: bool) -> int:
        """Set aside each copy that doesn't match its hash, and return how many there were.

        A thorough audit also parses every copy, and works out afresh which of diverging copies counts.
        """
        with self._database.transaction() as connection:
            listed = {row.copy: row for row in connection.execute(select(_T))}
            bad = set(listed)
            rows = connection.exec_driver_sql("SELECT copy, line FROM events ORDER BY copy, position")
            for copy, events in groupby(rows, key=lambda row: row[0]):
                if copy in listed and _is_sound(
                    tuple(row[1] for row in events), listed[copy].digest, thorough
                ):
                    bad.remove(copy)
            self.keep_aside(Unreadable(listed[copy].session, self.lines(copy)) for copy in bad)
            spoilt = tables.superseded.c.session.in_({listed[copy].session for copy in bad})
            connection.execute(tables.superseded.delete().where(spoilt))  # Earlier copies are wanted again.
            forked = {row.session for row in listed.values() if thorough and not row.counted}
            for session_id in forked | {listed[copy].session for copy in bad}:
                held = connection.execute(_COPIES, {"id": session_id}).all()
                sound = [self.lines(row.copy) for row in held if row.copy not in bad]
                self.replace(session_id, sorted(sound, key=lambda each: (precedence(each), digest(each))))
        return len(bad)

    def keep_aside(self, records: Iterable[Unreadable]) -> None:
        with self._database.transaction() as connection:
            for each in records:
                row = {"session": each.session, "digest": digest(each.lines), "lines": "\n".join(each.lines)}
                connection.execute(tables.unreadable.insert().prefix_with("OR IGNORE"), row)

    def unreadable(self, session_id: str | None = None) -> list[Unreadable]:
        query = select(tables.unreadable).filter_by(**({"session": session_id} if session_id else {}))
        with self._database.transaction() as connection:
            return [
                Unreadable(row.session, tuple(row.lines.split("\n"))) for row in connection.execute(query)
            ]

    def without_sound_copy(self) -> set[str]:
        """The ids of the sessions of which only an unreadable copy is held."""
        query = select(tables.unreadable.c.session).except_(select(_T.c.session))
        with self._database.transaction() as connection:
            return set(connection.scalars(query))

    def _refresh_cards(self, session: Session) -> None:
        self._cards.refresh(
            session.id, cards_of(session, self._versions.get(session.start.study_version).study)
        )

    @staticmethod
    def _insert_events(connection: Connection, copy: int, lines: Lines, first: int) -> None:
        rows = [{"copy": copy, "position": at, "line": lines[at]} for at in range(first, len(lines))]
        connection.execute(_EVENTS.insert(), rows)
