"""Dealing each person their items, so that the pool is covered evenly."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from axle_desktop.records.session import Session, Status
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import ItemsStage
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Hand:
    """The items that one earlier session has covered or, while it is unfinished, still may."""

    arm: str
    items: tuple[str, ...]

    @classmethod
    def of(cls, session: Session) -> "Hand":
        over = session.status in (Status.COMPLETE, Status.STOPPED)
        labelled = tuple(label.item for label in session.labels)
        return cls(session.start.arm, labelled if over else session.start.items or labelled)


def deal(
    study: Study, scenario: str, arm: str, earlier: Iterable[Hand], rng: random.Random
) -> tuple[str, ...]:
    """A new person's items, in order. Empty if they get the whole pool as it is listed, or no items.

    The items with the fewest labels go first; among those, the ones that this arm has had least.
    """
    settings = study.design.labelling
    varies = settings.per_person or settings.shuffle or settings.attention_checks
    if not (varies and study.design.arm(arm).has(ItemsStage)):
        return ()
    dealt = [item.id for item in study.pool(scenario)]
    if settings.per_person:
        overall, in_arm = Counter[str](), Counter[str]()
        for hand in earlier:
            overall.update(hand.items)
            in_arm.update(hand.items if hand.arm == arm else ())
        dealt.sort(key=lambda name: (overall[name], in_arm[name], rng.random()))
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
    read = _read.setdefault(vault, {})
    for each in vault.sessions.summaries():
        if each.local and (each.scenario, each.practice) == (scenario, practice):
            if each.digest not in read and (session := vault.sessions.get(each.id)):
                read[each.digest] = Hand.of(session)
            yield from filter(None, [read.get(each.digest)])
