"""What the marking models found in each session, kept so that they read it once. No bundle holds it."""

from sqlalchemy import select

from axle_desktop.vault import tables
from axle_desktop.vault.database import Database

_T = tables.readings


class Readings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, edition: str) -> dict[str, str]:
        """By session, what this edition of the models found."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(_T.c.session, _T.c.content).filter_by(edition=edition))
            return {row.session: row.content for row in rows}

    def put(self, session: str, edition: str, content: str) -> None:
        """Replace a session's reading, unless the session has been withdrawn meanwhile."""
        with self._database.transaction() as connection:
            if not connection.execute(select(tables.tombstones).filter_by(session=session)).first():
                row = {"session": session, "edition": edition, "content": content}
                connection.execute(_T.insert().prefix_with("OR REPLACE"), row)
