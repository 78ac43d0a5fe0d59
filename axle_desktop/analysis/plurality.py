"""How widely each item's harm labels spread: Shannon entropy, in bits."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special, stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.spread import Spread
from axle_desktop.analysis.tables import ARMS, Tables

NO_PAIRS = "No item has two labels in each arm."


def entropies(counts: np.ndarray) -> np.ndarray:
    """By item × column. One label can't show a spread, so an item with fewer than two has none."""
    totals = counts.sum(axis=1, keepdims=True)
    return special.entr(counts / np.where(totals > 1, totals, np.nan)).sum(axis=1) / np.log(2)


def _gaps(elicited: np.ndarray, control: np.ndarray) -> np.ndarray:
    differences = entropies(elicited) - entropies(control)
    return resampling.ratio(np.nansum(differences, axis=0), (~np.isnan(differences)).sum(axis=0))


def permutation_test(spread: Spread, count: int = resampling.PERMUTATIONS) -> tuple[float, float]:
    """The gap's p and the null's mean, with participants shuffled between arms within scenario."""
    elicited, control = map(spread.counts, spread.arms)
    within = resampling.blocks(spread.people, "scenario")
    dealt = map(spread.counts, resampling.shuffles(spread.elicited, within, spread.cells, count))
    null = np.hstack([_gaps(counts, elicited + control - counts) for counts in dealt])
    return resampling.permutation_p(_gaps(elicited, control)[0], null), float(np.nanmean(null))


def add(found: Findings, tables: Tables) -> None:
    spread = Spread(tables.labels, len(tables.names.scales["harm"]))
    by_item = pd.DataFrame(
        {
            arm: entropies(spread.counts(weights))[:, 0]
            for arm, weights in zip(ARMS, spread.arms, strict=True)
        },
        index=spread.items,
    )
    found.frames["entropy"] = by_item
    pairs = by_item.dropna()
    shown = by_item if pairs.empty else pairs
    groups = tuple(Group(arm, shown[arm].count(), shown[arm].mean()) for arm in ARMS)
    # Sums of the same shares in another order differ in their last digits, which would hide true ties.
    differences = (pairs[ARMS[0]] - pairs[ARMS[1]]).round(12).to_numpy()
    reason = too_few(spread.head_counts) or (NO_PAIRS if pairs.empty else "")
    if not reason and not differences.any():
        reason = "Every item's entropy is the same in both arms, so there is nothing to compare."
    paired = Result(
        "entropy",
        "Entropy of harm labels, paired over items",
        Role.SECONDARY,
        groups,
        test="Wilcoxon",
        statistics={"W": MISSING, "items_higher": (differences > 0).sum() if len(pairs) else MISSING},
        effects={"gap": Estimate()},
        reason=reason,
    )
    shuffled = replace(
        paired,
        key="entropy.permutation",
        title="Entropy of harm labels, participants shuffled",
        test="Permutation",
        statistics={"null_mean": MISSING},
    )
    if not reason:
        gap, reason = Estimate((pairs[ARMS[0]] - pairs[ARMS[1]]).mean()), resampling.TOO_FEW_TO_RESAMPLE
        if spread.can_resample:
            draws = np.hstack([_gaps(*map(spread.counts, arms)) for arms in spread.resamples()])
            gap, reason = resampling.interval(gap.value, draws, centred=True), ""
        paired = _wilcoxon(replace(paired, effects={"gap": gap}, reason=reason), differences)
        p, null_mean = permutation_test(spread)
        shuffled = replace(
            shuffled, effects={"gap": gap}, reason=reason, p=p, statistics={"null_mean": null_mean}
        )
    found.add(paired)
    found.add(shuffled)


def _wilcoxon(result: Result, differences: np.ndarray) -> Result:
    if np.count_nonzero(differences) < resampling.FEWEST_TO_TEST:
        return replace(result, reason=f"{result.reason} The paired test needs two items that differ.".strip())
    test = stats.wilcoxon(differences, zero_method="wilcox", correction=False, method="asymptotic")
    return replace(result, statistics={**result.statistics, "W": test.statistic}, p=test.pvalue)
