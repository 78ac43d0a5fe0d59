"""Concealed allocation to arms, from permuted blocks."""

import math
import random
from collections.abc import Sequence

from axle_desktop.records.log import canonical
from axle_desktop.study.design import Arm
from axle_desktop.vault.desk import Desk


def draw(
    desk: Desk, arms: Sequence[Arm], scenario: str, stratum: str | None, rng: random.Random, *, practice: bool
) -> str:
    """The next arm's id for this laptop, scenario and stratum. Call it in the transaction that stores it.

    A block holds the arms in proportion to their weights, once or twice by chance, so that a host can't
    work out where one ends. Practice has blocks of its own.
    """
    unit = math.gcd(*(arm.weight for arm in arms))
    shares = sorted(arm.id for arm in arms for _ in range(arm.weight // unit))
    cell = canonical([scenario, stratum, shares, *["practice"] * practice])
    block = desk.block(cell)
    if not block:
        block = shares * rng.choice((1, 2))
        rng.shuffle(block)
    desk.save_block(cell, block[1:])
    return block[0]
