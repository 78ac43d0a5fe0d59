"""Approving and rejecting cards, one at a time."""

from dataclasses import dataclass
from enum import Enum

from axle_desktop.records.cards import Card
from axle_desktop.session.comparisons import View
from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault


class Pile(Enum):
    WAITING = None
    APPROVED = True
    REJECTED = False


@dataclass(frozen=True)
class Shown:
    """A card with the item and the study version that it was written for."""

    card: Card
    item: Item
    study: Study
    view: View


def counts(vault: Vault) -> dict[Pile, int]:
    held = vault.cards.counts()
    return {pile: held[pile.value] for pile in Pile}


def nth(vault: Vault, pile: Pile, position: int) -> Shown | None:
    """The card at this position in a pile, counted from 0."""
    card = vault.cards.nth(pile.value, position)
    session = card and vault.sessions.get(card.session)
    if not (card and session):
        return None
    study = session.seen(vault.versions.get(session.start.study_version).study)
    item = study.item(card.item)
    return Shown(card, item, study, View.of(card, item, study))


def decide(vault: Vault, card: Card, pile: Pile) -> None:
    vault.cards.decide(card, pile.value)
