"""Analysts' decisions to leave a session out, or to put it back."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import ValidationError

from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger

TOPIC = "exclusion"


class Decision(Record):
    revision: int
    """One more than that of the decision it overrules, so that no clock settles which is later."""
    excluded: bool
    reason: str = ""


def standing(ledgers: Iterable[Ledger]) -> dict[str, Decision]:
    """The decision in force, by session. Of two made unaware of each other, an exclusion stands."""
    decisions: dict[str, list[Decision]] = {}
    for ledger in ledgers:
        for line in ledger.lines if ledger.topic == TOPIC else ():
            with suppress(ValidationError):  # A bad record blocks no other.
                decision = Decision.model_validate_json(line)
                decisions.setdefault(ledger.session, []).append(decision)
    return {
        session: max(made, key=lambda each: (each.revision, each.excluded, each.reason))
        for session, made in decisions.items()
    }


def left_out(ledgers: Iterable[Ledger]) -> set[str]:
    return {session for session, decision in standing(ledgers).items() if decision.excluded}
