"""Cohen's κ between two coders, with an interval from resampling participants, and α among all coders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from axle_desktop.analysis import resampling
from axle_desktop.analysis.findings import MISSING, Estimate, Result, Role
from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.state import Pair

PREFIX = "coding.agreement"
Reading = Callable[[frozenset[str]], Hashable]
"""Turns a coder's codes for a unit into the one category that is compared."""


def constructs(dimension: Dimension) -> Iterator[tuple[str, str, Reading]]:
    """The key, title and reading of everything in a dimension that gets a κ."""
    yield dimension.id, dimension.label + " (the whole set)" * dimension.several, lambda codes: codes
    if situated := dimension.situated:
        yield f"{dimension.id}.situated", f"{dimension.label}: situated or not", situated.isdisjoint
    for code in dimension.codes if dimension.several else ():
        yield f"{dimension.id}.code.{code.id}", f"{dimension.label}: {code.label}", {code.id}.isdisjoint


def agreement(pairs: Iterable[Pair]) -> list[Result]:
    by_dimension: dict[Dimension, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_dimension[pair.dimension].append(pair)
    return [
        kappa(
            f"{PREFIX}.{key}",
            title,
            [pair.session for pair in own],
            [reading(frozenset(pair.first)) for pair in own],
            [reading(frozenset(pair.second)) for pair in own],
            alpha=alpha([[reading(frozenset(codes)) for codes in pair.given] for pair in own]),
        )
        for dimension, own in by_dimension.items()
        for key, title, reading in constructs(dimension)
    ]


def alpha(units: Sequence[Sequence[Hashable]]) -> float:
    """Krippendorff's nominal α, given for each unit the categories of the two or more who coded it."""

    def unlike(values: Sequence[Hashable]) -> float:
        return (len(values) ** 2 - sum(count**2 for count in Counter(values).values())) / (len(values) - 1)

    expected = unlike([value for unit in units for value in unit])
    return 1 - sum(map(unlike, units)) / expected if expected else MISSING


def kappa(
    key: str,
    title: str,
    sessions: Sequence[str],
    first: Sequence[Hashable],
    second: Sequence[Hashable],
    **beside: float,
) -> Result:
    """κ between two coders' categories. Its interval resamples people, since one person's units are alike."""
    numbers = {category: number for number, category in enumerate(dict.fromkeys([*first, *second]))}
    ours, theirs = (np.array([numbers[each] for each in side]) for side in (first, second))
    person, people = pd.factorize(pd.Series(sessions), sort=True)
    margins = [resampling.tally(side, person, (len(numbers), len(people))) for side in (ours, theirs)]
    alike = np.bincount(person, ours == theirs)

    def weighted(weights: np.ndarray) -> np.ndarray:
        one, other = (margin @ weights for margin in margins)
        total, chance = one.sum(axis=0), (one * other).sum(axis=0)
        return resampling.ratio(total * (alike @ weights) - chance, total**2 - chance)

    estimate, reason = Estimate(weighted(np.ones((len(people), 1)))[0]), ""
    if len(numbers) == 1:
        estimate, reason = (
            Estimate(MISSING),
            "Both coders decided every unit the same one way, so κ is undefined.",
        )
    elif len(people) < resampling.FEWEST_TO_RESAMPLE:
        reason = f"An interval needs at least {resampling.FEWEST_TO_RESAMPLE} participants."
    else:
        draws = map(weighted, resampling.resamples([np.arange(len(people))], len(numbers)))
        estimate = resampling.interval(estimate.value, np.hstack(list(draws)))
        reason = "Too few participants’ codes differ to give an interval." * bool(np.isnan(estimate.low))
    statistics = {"n": len(ours), "observed": alike.sum() / len(ours), **beside}
    return Result(
        key, title, Role.DESCRIPTIVE, statistics=statistics, effects={"kappa": estimate}, reason=reason
    )
