"""The researchers' ledgers in a vault. They merge as sessions do."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, and_, select

from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import Lines, Outcome, canonical, reconcile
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
            counted = next(iter(self._copies(topic, author, session)), ())
            self.merge(Ledger(topic, author, session, (*counted, canonical(entry))))

    def merge(self, ledger: Ledger) -> Outcome:
        name = (ledger.topic, ledger.author, ledger.session)
        with self._database.transaction() as connection:
            withdrawn = select(tables.tombstones).where(tables.tombstones.c.session == ledger.session)
            if connection.execute(withdrawn).first():
                return Outcome.WITHDRAWN
            outcome, copies = reconcile(self._copies(*name), ledger.lines)
            if outcome is not Outcome.ALREADY_HAD:
                connection.execute(_T.delete().where(_one(*name)))
                rows = [(*name, rank, "\n".join(lines)) for rank, lines in enumerate(copies)]
                connection.execute(_T.insert().values(rows))
            return outcome

    def _copies(self, topic: str, author: str, session: str) -> list[Lines]:
        query = select(_T.c.lines).where(_one(topic, author, session)).order_by(_T.c.rank)
        with self._database.transaction() as connection:
            return [tuple(lines.split("\n")) for lines in connection.scalars(query)]
