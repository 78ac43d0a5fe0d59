"""Concealed allocation, from permuted blocks."""

import random
from collections.abc import Sequence

from axle_desktop.records.log import canonical
from axle_desktop.study.terms import Arm
from axle_desktop.vault.desk import Desk


def draw(desk: Desk, arms: Sequence[Arm], scenario: str, stratum: str | None, rng: random.Random) -> Arm:
    """The next arm for this laptop, scenario and stratum. Call it in the transaction that stores the arm.

    A block holds each arm once or twice, by chance, so that a host can't work out where one ends.
    """
    distinct = sorted(set(arms))
    cell = canonical([scenario, stratum, distinct])
    block = desk.block(cell)
    if not block:
        block = [*distinct] * rng.choice((1, 2))
        rng.shuffle(block)
    desk.save_block(cell, block[1:])
    return Arm(block[0])
