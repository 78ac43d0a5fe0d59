"""What running sessions needs besides their events: drafts, allocation, coverage and refusals of consent."""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from axle_desktop.vault import tables
from axle_desktop.vault.database import Database


@dataclass(frozen=True)
class Coverage:
    """This laptop's share of the labels still to come. The laptops take turns at each item."""

    turns: Mapping[str, int]
    """By item, how many labels it will have had from all laptops when this one's turn first comes."""
    every: int = 1
    """How many laptops take turns."""


class Desk:
    def __init__(self, database: Database) -> None:
        self._database = database

    def draft(self, session_id: str, page: str) -> dict[str, Any]:
        """What was typed on `page` and not yet submitted."""
        query = select(tables.drafts.c.content).filter_by(session=session_id, page=page)
        with self._database.transaction() as connection:
            return dict(json.loads(connection.scalar(query) or "{}"))

    def drafts(self, session_id: str) -> dict[str, Any]:
        """All of a session's, by page."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(tables.drafts).filter_by(session=session_id))
            return {row.page: json.loads(row.content) for row in rows}

    def save_draft(self, session_id: str, page: str, content: Mapping[str, object]) -> None:
        row = {"session": session_id, "page": page, "content": json.dumps(content, ensure_ascii=False)}
        with self._database.transaction() as connection:
            connection.execute(tables.drafts.insert().prefix_with("OR REPLACE"), row)

    def drop_drafts(self, session_id: str, page: str | None = None) -> None:
        """One page's, or all."""
        which = {"session": session_id} | ({"page": page} if page else {})
        with self._database.transaction() as connection:
            connection.execute(tables.drafts.delete().filter_by(**which))

    def block(self, cell: str) -> list[str]:
        """What is left of a cell's current allocation block."""
        with self._database.transaction() as connection:
            return (
                connection.scalar(select(tables.allocations.c.remaining).filter_by(cell=cell)) or ""
            ).split()

    def save_block(self, cell: str, remaining: Sequence[str]) -> None:
        row = {"cell": cell, "remaining": " ".join(remaining)}
        with self._database.transaction() as connection:
            connection.execute(tables.allocations.insert().prefix_with("OR REPLACE"), row)

    def coverage(self) -> Coverage:
        """As of the last update."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(tables.coverage)).all()
        return Coverage({row.item: row.turn for row in rows}, rows[0].every if rows else 1)

    def save_coverage(self, coverage: Coverage) -> None:
        rows = [
            {"item": item, "turn": turn, "every": coverage.every} for item, turn in coverage.turns.items()
        ]
        with self._database.transaction() as connection:
            connection.execute(tables.coverage.delete())
            if rows:
                connection.execute(tables.coverage.insert(), rows)

    def refusals(self) -> list[str]:
        """A random token for each person who declined, so that counts merge without doubling."""
        with self._database.transaction() as connection:
            return list(connection.scalars(select(tables.refusals.c.token).order_by("token")))

    def count_refusal(self) -> None:
        self.merge_refusals([secrets.token_hex(8)])

    def merge_refusals(self, tokens: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            for token in tokens:
                connection.execute(tables.refusals.insert().prefix_with("OR IGNORE"), {"token": token})
