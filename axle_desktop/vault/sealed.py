"""Sealed copies of sessions: their events, encrypted to the study key, beside what a host's work needs."""

import gzip
import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from sqlalchemy import select

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.records.cards import Card
from axle_desktop.records.log import Lines, digest
from axle_desktop.records.session import Status, Tombstone, event_line
from axle_desktop.vault import keys, tables
from axle_desktop.vault.cards import Cards
from axle_desktop.vault.database import Database
from axle_desktop.vault.sessions import Summary

_T = tables.sealed
_LARGEST = 256 * files.MB


def encrypted(lines: Iterable[str], public_keys: Iterable[str]) -> bytes:
    """`age --decrypt | gunzip` gives the lines back."""
    return keys.seal(gzip.compress("\n".join(lines).encode(), mtime=0), public_keys)


def decrypted(content: bytes, identity: str) -> Lines:
    """Raises ValueError if it is damaged, too large, or not for this key."""
    try:
        with gzip.open(io.BytesIO(keys.unseal(content, [identity], "")), "rb") as file:
            data = file.read(_LARGEST + 1)
    except (BadInput, OSError, EOFError, zlib.error):
        raise ValueError("it can't be opened") from None
    if len(data) > _LARGEST:
        raise ValueError("it is too large")
    return tuple(data.decode().split("\n"))


def opened(content: bytes, expected: str, later: Lines, identity: str) -> Lines:
    """A sealed copy's events, and then the host's later ones. Raises ValueError."""
    if digest(lines := decrypted(content, identity)) != expected:
        raise ValueError("it doesn't match its hash")
    return lines + later


def mark_of(sealed_digest: str, later: Lines) -> str:
    """What a sealed copy is known by. Until the host adds to it, that is its hash from when readable."""
    return digest([sealed_digest, *later]) if later else sealed_digest


class Cover(ev.Record):
    """All that stays readable of a sealed copy."""

    digest: str
    length: int
    """How many events are sealed."""
    later: Lines = ()
    """The host's flags, or their ending of the session, since it was sealed."""
    supersedes: tuple[str, ...] = ()
    """The marks of the earlier copies that this one continues."""
    local: bool
    version: str
    site: str
    status: Status
    began: str
    flags: frozenset[ev.Flag]
    allocation: Tombstone
    """The session's id, arm, scenario and last step, which is what a withdrawal would leave."""
    items: tuple[str, ...] = ()
    """Those that it has covered, in a study that deals from a pool."""
    cards: tuple[Card, ...] = ()

    @property
    def id(self) -> str:
        return self.allocation.session

    @property
    def mark(self) -> str:
        return mark_of(self.digest, self.later)

    @property
    def precedence(self) -> tuple[bool, int, int, str]:
        """The copy that counts on this laptop sorts first. The lead vault decides anew."""
        return self.status is not Status.COMPLETE, len(self.cards), -self.length - len(self.later), self.mark

    def begins(self, lines: Lines) -> bool:
        """Whether a readable copy has all of this one's events."""
        added = lines[self.length : self.length + len(self.later)]
        return digest(lines[: self.length]) == self.digest and added == self.later

    def summary(self, counted: bool) -> Summary:
        own, told = (
            self.allocation,
            self.model_dump(include={"local", "version", "site", "status", "began", "flags"}),
        )
        return Summary(
            0,
            self.id,
            counted,
            digest=self.mark,
            scenario=own.scenario or "",
            practice=own.practice,
            sealed=True,
            **told,
        )


@dataclass(frozen=True)
class SealedCopy:
    cover: Cover
    content: bytes
    drafts: bytes = b""
    """An unfinished session's unsent typing, which only the participant's code opens."""

    def lines(self, identity: str) -> Lines:
        return opened(self.content, self.cover.digest, self.cover.later, identity)

    def followed_by(self, event: ev.Flagged | ev.Stopped) -> "SealedCopy":
        cover = self.cover
        changed: dict[str, object] = {
            "later": (*cover.later, event_line(event)),
            "supersedes": (*cover.supersedes, cover.mark),
        }
        if isinstance(event, ev.Stopped):
            return SealedCopy(cover.model_copy(update=changed | {"status": Status.STOPPED}), self.content)
        flags = cover.flags | {event.flag} if event.on else cover.flags - {event.flag}
        return replace(self, cover=cover.model_copy(update=changed | {"flags": flags}))


class SealedCopies:
    def __init__(self, database: Database, cards: Cards) -> None:
        self._database, self._cards = database, cards

    def ids(self) -> frozenset[str]:
        with self._database.transaction() as connection:
            return frozenset(connection.scalars(select(_T.c.session)))

    def covers(self) -> list[list[Cover]]:
        """For each session, its copies' covers: the one that counts first."""
        with self._database.transaction() as connection:
            rows = connection.scalars(select(_T.c.cover).order_by(_T.c.session)).all()
        sessions = groupby(map(Cover.model_validate_json, rows), lambda cover: cover.id)
        return [sorted(own, key=lambda cover: cover.precedence) for _, own in sessions]

    def copies(self, session_id: str) -> list[SealedCopy]:
        """The one that counts comes first."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(_T).filter_by(session=session_id)).all()
        found = (SealedCopy(Cover.model_validate_json(row.cover), row.content, row.drafts) for row in rows)
        return sorted(found, key=lambda each: each.cover.precedence)

    def marks(self) -> frozenset[str]:
        """Those of the sealed copies, and of all that they or the readable ones supersede."""
        with self._database.transaction() as connection:
            return frozenset(connection.scalars(select(_T.c.mark).union(select(tables.superseded.c.mark))))

    def superseded(self, session_id: str | None = None) -> set[str]:
        """The marks of copies that a held one continues: a session's, or those of every readable session."""
        whose = [session_id] if session_id else select(tables.sessions.c.session)
        query = select(tables.superseded.c.mark).where(tables.superseded.c.session.in_(whose))
        with self._database.transaction() as connection:
            return set(connection.scalars(query))

    def supersede(self, marks: Iterable[tuple[str, str]]) -> None:
        """Drop the sealed copies with these (session, mark), and never take them in again."""
        if rows := [{"session": session, "mark": mark} for session, mark in marks]:
            with self._database.transaction() as connection:
                connection.execute(tables.superseded.insert().prefix_with("OR IGNORE"), rows)
                connection.execute(_T.delete().where(_T.c.mark.in_(select(tables.superseded.c.mark))))

    def put(self, copy: SealedCopy) -> None:
        cover = copy.cover
        row = {"session": cover.id, "mark": cover.mark, "cover": cover.model_dump_json()}
        with self._database.transaction() as connection:
            if cover.mark not in self.superseded(cover.id):
                insert = _T.insert().prefix_with("OR REPLACE")
                connection.execute(insert, row | {"content": copy.content, "drafts": copy.drafts})
            self.supersede((cover.id, mark) for mark in cover.supersedes)
            for counted in self.copies(cover.id)[:1]:
                self._cards.refresh(cover.id, counted.cover.cards)

    def take_out(self, copy: SealedCopy) -> None:
        """Once its events are held as a readable copy."""
        with self._database.transaction() as connection:
            connection.execute(_T.delete().filter_by(session=copy.cover.id, mark=copy.cover.mark))
