"""Analysts' decisions to leave a session out, or to put it back."""

from collections.abc import Iterable

from axle_desktop.records.entries import Ruling, Rulings, rulings
from axle_desktop.records.ledger import Ledger

TOPIC = "exclusion"


class Decision(Ruling):
    topic = TOPIC
    excluded: bool
    reason: str = ""

    @property
    def privacy(self) -> int:
        return self.excluded


def decisions(ledgers: Iterable[Ledger]) -> dict[str, Rulings[Decision]]:
    """The decisions that nobody has overruled, by session."""
    return rulings(ledgers, Decision, lambda session, _: session)


def standing(ledgers: Iterable[Ledger]) -> dict[str, Decision]:
    """The decision in force, by session. Of two made unaware of each other, an exclusion stands."""
    return {session: made.in_force for session, made in decisions(ledgers).items()}


def left_out(ledgers: Iterable[Ledger]) -> set[str]:
    return {session for session, decision in standing(ledgers).items() if decision.excluded}
