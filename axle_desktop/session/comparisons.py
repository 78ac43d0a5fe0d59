"""Choosing disagreement cards, and looking up what they show."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from axle_desktop.records import events as ev
from axle_desktop.records.cards import Card, post_key
from axle_desktop.records.session import Session
from axle_desktop.study.design import Item
from axle_desktop.study.schema import Study
from axle_desktop.vault.cards import Cards

Offer = tuple[str, int]
"""Another session, and its harm label."""


@dataclass(frozen=True)
class Comparison:
    item: Item
    own: ev.Labelled
    others: tuple[Card | None, ...]
    """`None` for someone who has withdrawn since the card was chosen."""


def choose(session: Session, study: Study, offers: Callable[[str], Sequence[Offer]]) -> ev.CardsShown:
    """The items with the widest disagreement or, with nobody to compare with, the most resonant."""
    limits, rng = study.design.limits, random.Random(session.id)
    items = {item.id: item for item in study.items_of(session.start.scenario)}
    labels = [label for label in session.labels if label.harm]
    rng.shuffle(labels)  # Ties mustn't always go to the first items.
    disputed = []
    for label in labels:
        peers = sorted(
            offer for offer in offers(post_key(items[label.item], study)) if offer[0] != session.id
        )
        distances = {peer: abs(harm - (label.harm or 0)) for peer, harm in peers}
        if any(distances.values()):
            others = _spread([peer for peer in peers if distances[peer[0]]], distances, rng)
            width = (max(distances.values()), fmean(distances.values()))
            disputed.append(
                (width, ev.CardReference(item=label.item, others=others[: limits.peers_per_card]))
            )
    cards = [card for _, card in sorted(disputed, key=lambda entry: entry[0], reverse=True)]
    if not cards:
        resonant = sorted(labels, key=lambda label: label.resonance or 0, reverse=True)
        cards = [ev.CardReference(item=label.item) for label in resonant]
    return ev.CardsShown(cards=tuple(cards[: limits.cards]))


def _spread(peers: list[Offer], distances: dict[str, int], rng: random.Random) -> tuple[str, ...]:
    """One person for each label before a second for any, and the farthest label first."""
    rng.shuffle(peers)
    seen: dict[int, int] = {}
    turn = {}
    for peer, harm in peers:
        turn[peer] = seen[harm] = seen.get(harm, 0) + 1
    return tuple(sorted(turn, key=lambda peer: (turn[peer], -distances[peer])))


def choose_from(cards: Cards, session: Session, study: Study) -> ev.CardsShown:
    start = session.start
    site = start.site if study.design.options.approved_cards_only else None
    return choose(
        session, study, lambda post: cards.offers(post, practice=start.practice, approved_outside=site)
    )


def comparisons(cards: Cards, session: Session, study: Study) -> list[Comparison]:
    shown = session.last(ev.CardsShown)
    items = {item.id: item for item in study.items_of(session.start.scenario)}
    own = {label.item: label for label in session.labels}
    return [
        Comparison(
            items[card.item],
            own[card.item],
            tuple(cards.get(other, post_key(items[card.item], study)) for other in card.others),
        )
        for card in (shown.cards if shown else ())
    ]
