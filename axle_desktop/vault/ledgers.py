"""The researchers' ledgers in a vault. They merge as sessions do."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, and_, select

from axle_desktop.records.ledger import Ledger, LedgerName
from axle_desktop.records.log import Lines, canonical, reconcile
from axle_desktop.vault import tables
from axle_desktop.vault.database import Database

_T = tables.ledgers


def _one(topic: str, author: str, session: str) -> ColumnElement[bool]:
    return and_(_T.c.topic == topic, _T.c.author == author, _T.c.session == session)


class Ledgers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, topic: str | None = None) -> list[Ledger]:
        """In order of topic, author and session. A ledger that has forked comes once for each side."""
        query = select(_T).order_by(*_T.primary_key)
        if topic is not None:
            query = query.where(_T.c.topic == topic)
        with self._database.transaction() as connection:
            rows = connection.execute(query)
            return [Ledger(row.topic, row.author, row.session, tuple(row.lines.split("\n"))) for row in rows]

    def append(self, topic: str, author: str, session: str, entry: Mapping[str, object]) -> None:
        """Add an entry about a session, or about the whole study if `session` is empty."""
        with self._database.transaction():
            counted = next(iter(self.copies((topic, author, session))), ())
            self.merge(Ledger(topic, author, session, (*counted, canonical(entry))))

    def merge(self, ledger: Ledger) -> None:
        """Reconcile a ledger with the copies held, unless it is about a withdrawn session."""
        with self._database.transaction() as connection:
            withdrawn = select(tables.tombstones).where(tables.tombstones.c.session == ledger.session)
            if not connection.execute(withdrawn).first():
                self.replace(ledger.name, reconcile(self.copies(ledger.name), ledger.lines)[1])

    def replace(self, name: LedgerName, copies: list[Lines]) -> None:
        rows = [(*name, rank, "\n".join(lines)) for rank, lines in enumerate(copies)]
        with self._database.transaction() as connection:
            connection.execute(_T.delete().where(_one(*name)))
            connection.execute(_T.insert().values(rows))

    def copies(self, name: LedgerName) -> list[Lines]:
        query = select(_T.c.lines).where(_one(*name)).order_by(_T.c.rank)
        with self._database.transaction() as connection:
            return [tuple(lines.split("\n")) for lines in connection.scalars(query)]
