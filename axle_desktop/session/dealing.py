"""Dealing each person their items, so that the pool is covered evenly."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from axle_desktop.records.session import Session
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import ItemsStage
from axle_desktop.vault.desk import Coverage
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Hand:
    """The items that one earlier session has covered or, while it is unfinished, still may."""

    arm: str
    items: tuple[str, ...]
    reported: bool = False
    """Whether the last update's coverage counted it."""

    @classmethod
    def of(cls, session: Session) -> "Hand":
        return cls(session.start.arm, session.covered)


def deal(
    study: Study,
    scenario: str,
    arm: str,
    earlier: Iterable[Hand],
    rng: random.Random,
    coverage: Coverage | None = None,
) -> tuple[str, ...]:
    """A new person's items, in order. Empty if they get the whole pool as it is listed, or no items.

    The items with the fewest labels go first, over all laptops as far as `coverage` tells; among those, the
    ones that this arm has had least. This laptop's own counts never come to differ by more than 2.
    """
    settings = study.design.labelling
    varies = settings.per_person or settings.shuffle or settings.attention_checks
    if not (varies and study.design.arm(arm).has(ItemsStage)):
        return ()
    dealt = [item.id for item in study.pool(scenario)]
    if settings.per_person:
        coverage = coverage or Coverage({})
        here, unreported, in_arm = Counter[str](), Counter[str](), Counter[str]()
        for hand in earlier:
            here.update(hand.items)
            unreported.update(() if hand.reported and coverage.turns else hand.items)
            in_arm.update(hand.items if hand.arm == arm else ())
        ahead = min((here[name] for name in dealt), default=0) + 2
        total = {name: coverage.turns.get(name, 0) + coverage.every * unreported[name] for name in dealt}
        dealt.sort(key=lambda name: (here[name] >= ahead, total[name], in_arm[name], rng.random()))
        del dealt[settings.per_person :]
    if settings.per_person or settings.shuffle:
        rng.shuffle(dealt)
    for check in rng.sample(study.attention_checks(scenario), settings.attention_checks):
        dealt.insert(rng.randint(0, len(dealt)), check.id)
    return tuple(dealt)


_read: WeakKeyDictionary[Vault, dict[str, Hand]] = WeakKeyDictionary()
"""By open vault and session hash, so that each session is read once."""


def hands(vault: Vault, scenario: str, *, practice: bool) -> Iterator[Hand]:
    """Those of the sessions that began on this laptop."""
    read, delivered = _read.setdefault(vault, {}), vault.post.delivered()
    for each in vault.sessions.summaries():
        if each.local and (each.scenario, each.practice) == (scenario, practice):
            if each.digest not in read and (session := vault.sessions.get(each.id)):
                read[each.digest] = Hand.of(session)
            if hand := read.get(each.digest):
                yield replace(hand, reported=delivered.get(each.digest, False))
    for cover, *_ in vault.sealed.covers():
        drawn = cover.allocation
        if cover.local and (drawn.scenario, drawn.practice) == (scenario, practice):
            yield Hand(drawn.arm or "", cover.items, delivered.get(cover.mark, False))
