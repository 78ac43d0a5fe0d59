"""Comparisons: which items reflexivity shows, each with the person's own card and other people's."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from axle_desktop.records import events as ev
from axle_desktop.records.cards import Card, card_of, comparable, post_key
from axle_desktop.records.session import Session
from axle_desktop.study.item import Item
from axle_desktop.study.kinds import Span
from axle_desktop.study.kinds.base import Value
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.vault.cards import Cards

Offer = tuple[str, Value]
"""Another session, and its label."""
MOST_SEARCHED = 100
"""In a long session, disagreement is looked for among this many of the person's items, chosen at random."""


@dataclass(frozen=True)
class View:
    """One person's card, in the words that the page shows."""

    label: str
    reason: str

    @classmethod
    def of(cls, card: Card, item: Item, study: Study) -> "View":
        question = study.design.item_questions()[study.design.reflexivity.compare]
        return cls(question.spelt(card.label, item.text), card.reason)


@dataclass(frozen=True)
class Comparison:
    item: Item
    own: View
    others: tuple[View | None, ...]
    """`None` for someone who has withdrawn since the card was chosen."""


def choose(session: Session, study: Study, offers: Callable[[str], Sequence[Offer]]) -> ev.CardsShown:
    """The items with the widest disagreement or, with nobody to compare with, some of the person's own."""
    settings, rng = study.design.reflexivity, random.Random(session.id)
    question = study.design.item_questions()[settings.compare]
    labels = comparable(session, study)
    rng.shuffle(labels)  # Ties mustn't always go to the first items.
    disputed = []
    for label in labels[:MOST_SEARCHED]:
        own = label.answers[question.id]
        posts = _posts(session, study, label.item)
        peers = sorted(each for post in posts for each in offers(post) if each[0] != session.id)
        distances = {peer: question.distance(theirs, own) for peer, theirs in peers}
        if any(distances.values()):
            others = _spread([peer for peer in peers if distances[peer[0]]], distances, rng)
            width = (max(distances.values()), fmean(distances.values()))
            disputed.append(
                (width, ev.CardReference(item=label.item, others=others[: settings.peers_per_card]))
            )
    cards = [card for _, card in sorted(disputed, key=lambda entry: entry[0], reverse=True)]
    if not cards:
        highest = sorted(
            labels, key=lambda label: _height(label.answers.get(settings.alone_by)), reverse=True
        )
        cards = [ev.CardReference(item=label.item) for label in highest[: settings.cards]]
    return ev.CardsShown(cards=tuple(cards[: settings.cards]))


def _posts(session: Session, study: Study, item_id: str) -> list[str]:
    """The item's key in each language that the person reads. Marked words compare only within one."""
    spans = isinstance(study.design.item_questions()[study.design.reflexivity.compare], Span)
    seen = [session.seen(study), *(in_language(study, code) for code in session.start.reads if not spans)]
    return [post_key(each.item(item_id), each) for each in seen]


def _height(value: Value | None) -> float:
    return value if isinstance(value, int | float) else float("-inf")


def _spread(peers: list[Offer], distances: dict[str, float], rng: random.Random) -> tuple[str, ...]:
    """One person for each label before a second for any, and the farthest label first."""
    rng.shuffle(peers)
    seen, turn = Counter[Value](), {}
    for peer, label in peers:
        seen[label] += 1
        turn[peer] = seen[label]
    return tuple(sorted(turn, key=lambda peer: (turn[peer], -distances[peer])))


def choose_from(cards: Cards, session: Session, study: Study) -> ev.CardsShown:
    start = session.start
    site = start.site if study.design.options.approved_cards_only else None
    return choose(
        session, study, lambda post: cards.offers(post, practice=start.practice, approved_outside=site)
    )


def shown(cards: Cards, session: Session, study: Study) -> list[Comparison]:
    """The comparisons that were chosen for this session."""
    chosen, own = session.last(ev.CardsShown), {label.item: label for label in session.labels}
    found = []
    for reference in chosen.cards if chosen else ():
        item = study.item(reference.item)
        mine = card_of(session, own[item.id], study)
        posts = _posts(session, study, item.id)
        others = (
            next(filter(None, (cards.get(other, post) for post in posts)), None) for other in reference.others
        )
        views = tuple(View.of(card, item, study) if card else None for card in others)
        found.append(Comparison(item, View.of(mine, item, study), views))
    return found
