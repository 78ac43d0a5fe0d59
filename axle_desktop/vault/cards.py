"""The cards in a vault, and the researcher's decisions about them."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, func, select

from axle_desktop.records.cards import Card
from axle_desktop.records.log import canonical
from axle_desktop.study.kinds.base import Value
from axle_desktop.vault import tables
from axle_desktop.vault.database import Database

_T = tables.cards
_REAL = ~_T.c.practice
_LABEL: TypeAdapter[Value] = TypeAdapter(Value)


def _card(row: Row[Any]) -> Card:
    fields = {name: getattr(row, name) for name in Card.model_fields}
    return Card(**fields | {"label": _LABEL.validate_json(row.label)})


def _row(card: Card) -> dict[str, Any]:
    return card.model_dump() | {"label": canonical(card.label)}


class Cards:
    """A decision is `True` for approved, `False` for rejected and `None` while there is none."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, *conditions: ColumnElement[bool], only: int | None = None) -> list[Card]:
        query = select(_T).where(*conditions).order_by(*_T.primary_key)
        query = query if only is None else query.offset(only).limit(1)
        with self._database.transaction() as connection:
            return [_card(row) for row in connection.execute(query)]

    def get(self, session: str, post: str) -> Card | None:
        return next(iter(self._where(_T.c.session == session, _T.c.post == post)), None)

    def offers(self, post: str, *, practice: bool, approved_outside: str | None) -> list[tuple[str, Value]]:
        """The (session, label) of each usable card on a post; with `approved_outside`, not that site's."""
        query = select(_T.c.session, _T.c.label).where(_T.c.post == post, _T.c.practice == practice)
        if approved_outside is None:
            query = query.where(_T.c.approved.is_not(False))
        else:
            query = query.where(_T.c.approved.is_(True), _T.c.site != approved_outside)
        with self._database.transaction() as connection:
            return [(session, _LABEL.validate_json(label)) for session, label in connection.execute(query)]

    def decided(self, decision: bool) -> list[Card]:
        return self._where(_REAL, _T.c.approved.is_(decision))

    def nth(self, decision: bool | None, position: int) -> Card | None:
        return next(iter(self._where(_REAL, _T.c.approved.is_(decision), only=position)), None)

    def counts(self) -> dict[bool | None, int]:
        query = select(_T.c.approved, func.count()).where(_REAL).group_by(_T.c.approved)
        with self._database.transaction() as connection:
            return {None: 0, True: 0, False: 0} | {row[0]: row[1] for row in connection.execute(query)}

    def decide(self, card: Card, decision: bool | None, *, overrule: bool = True) -> None:
        """A decision is about one wording: it doesn't carry to another copy's reason."""
        change = _T.update().values(approved=decision)
        change = change.where(
            _T.c.session == card.session, _T.c.item == card.item, _T.c.reason == card.reason
        )
        with self._database.transaction() as connection:
            connection.execute(change if overrule else change.where(_T.c.approved.is_(None)))

    def refresh(self, session: str, cards: Sequence[Card]) -> None:
        """Make a held session's cards these, keeping the decisions about those that haven't changed."""
        with self._database.transaction() as connection:
            old = connection.execute(_T.delete().where(_T.c.session == session).returning(_T))
            decisions = {_card(row): row.approved for row in old}
            if cards:
                rows = [
                    {**_row(card), "from_update": False, "approved": decisions.get(card)} for card in cards
                ]
                connection.execute(_T.insert().prefix_with("OR IGNORE"), rows)

    def replace_decisions(self, approved: Iterable[Card], rejected: Iterable[tuple[str, str]]) -> None:
        """Take an update's cards in place of the last one's."""
        with self._database.transaction() as connection:
            connection.execute(_T.delete().where(_T.c.from_update))
            connection.execute(_T.update().values(approved=None))
            withdrawn = set(connection.scalars(select(tables.tombstones.c.session)))
            for card in approved:
                if card.session not in withdrawn:
                    connection.execute(
                        _T.insert().prefix_with("OR IGNORE"), {**_row(card), "from_update": True}
                    )
                    self.decide(card, True)
            for session, item in rejected:
                connection.execute(
                    _T.update().where(_T.c.session == session, _T.c.item == item).values(approved=False)
                )
