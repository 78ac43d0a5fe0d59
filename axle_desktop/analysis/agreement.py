"""Ordinal Krippendorff's α of the harm labels, per arm: pooled, and in each scenario."""

import krippendorff
import numpy as np

from axle_desktop.analysis import resampling
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.spread import Spread
from axle_desktop.analysis.tables import ARMS, Tables


def alpha(counts: np.ndarray) -> float:
    """From the number of labels by item × point. Missing where α is undefined."""
    pairable = counts[counts.sum(axis=1) > 1]
    if len(pairable) < 2 or np.count_nonzero(pairable.sum(axis=0)) < 2:
        return MISSING
    return float(krippendorff.alpha(value_counts=pairable.astype(int), level_of_measurement="ordinal"))


def resampled_alphas(spread: Spread, weights: np.ndarray) -> np.ndarray:
    """α for each column of weights.

    A person drawn twice would agree with themselves and inflate α, so only pairs of different people count.
    """
    counts, selves = spread.counts(weights), spread.counts(weights**2)
    totals = counts.sum(axis=1)
    scale = np.nan_to_num(resampling.ratio(totals, totals**2 - selves.sum(axis=1)))
    coincidences = np.einsum("ub,ucb,ukb->ckb", scale, counts, counts)
    margins = (counts * (scale > 0)[:, None]).sum(axis=0)
    midranks = margins.cumsum(axis=0) - margins / 2
    distances = (midranks[:, None] - midranks[None]) ** 2
    observed = (coincidences * distances).sum(axis=(0, 1)) * (margins.sum(axis=0) - 1)
    return 1 - resampling.ratio(observed, (margins[:, None] * margins[None] * distances).sum(axis=(0, 1)))


def add(found: Findings, tables: Tables) -> None:
    labels, points = tables.labels, len(tables.names.scales["harm"])
    found.add(_compare("alpha.pooled", "All scenarios", Spread(labels, points)))
    for scenario in tables.names.scenarios:
        key = f"alpha.{'scenario.' * (scenario == 'pooled')}{scenario}"
        found.add(_compare(key, f"Scenario {scenario}", Spread(labels[labels.scenario == scenario], points)))


def _compare(key: str, title: str, spread: Spread) -> Result:
    alphas = [alpha(spread.counts(weights)[..., 0]) for weights in spread.arms]
    difference, reason = Estimate(alphas[0] - alphas[1]), resampling.TOO_FEW_TO_RESAMPLE
    if undefined := [arm for arm, value in zip(ARMS, alphas, strict=True) if np.isnan(value)]:
        reason = (
            f"α needs two items with two labels each, not all the same; {' and '.join(undefined)} had none."
        )
    elif spread.can_resample:
        draws = [
            resampled_alphas(spread, ours) - resampled_alphas(spread, theirs)
            for ours, theirs in spread.resamples()
        ]
        difference = resampling.interval(difference.value, np.hstack(draws), centred=True)
        reason = ""
    groups = tuple(map(Group, ARMS, spread.head_counts.values(), alphas))
    return Result(key, title, Role.DESCRIPTIVE, groups, effects={"difference": difference}, reason=reason)
