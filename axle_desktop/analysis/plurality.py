"""How widely each item's answers to the main question spread: Shannon entropy, in bits."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special, stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.spread import Spread
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.study.kinds.base import Level

NO_PAIRS = "No item has two labels in each arm."


def entropies(counts: np.ndarray) -> np.ndarray:
    """By item × column. One label can't show a spread, so an item with fewer than two has none."""
    totals = counts.sum(axis=1, keepdims=True)
    return special.entr(counts / np.where(totals > 1, totals, np.nan)).sum(axis=1) / np.log(2)


def _gaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    differences = entropies(first) - entropies(second)
    return resampling.ratio(np.nansum(differences, axis=0), (~np.isnan(differences)).sum(axis=0))


def permutation_test(spread: Spread, count: int = resampling.PERMUTATIONS) -> tuple[float, float]:
    """The gap's p and the null's mean, with participants shuffled between arms within scenario."""
    first, second = map(spread.sums, spread.arms)
    within = resampling.blocks(spread.people, "scenario_block")
    dealt = map(spread.sums, resampling.shuffles(spread.arms[0][:, 0], within, spread.cells, count))
    null = np.hstack([_gaps(counts, first + second - counts) for counts in dealt])
    return resampling.permutation_p(_gaps(first, second)[0], null), float(np.nanmean(null))


def spread_out(tables: Tables) -> Measure | None:
    """The main question, if each answer is one of a fixed set, as entropy needs."""
    main = tables.main
    return main if main and main.level in (Level.ORDINAL, Level.NOMINAL, Level.BINARY) else None


def add(found: Findings, tables: Tables) -> None:
    if not (measure := spread_out(tables)):
        return
    spread = Spread(tables.labels, measure, arms := tables.arms_asked(measure))
    by_arm = {
        arm: entropies(spread.sums(weights))[:, 0] for arm, weights in zip(arms, spread.arms, strict=True)
    }
    found.frames["entropy"] = by_item = pd.DataFrame(by_arm, index=spread.items)
    groups = tuple(Group(arm, by_item[arm].count(), by_item[arm].mean()) for arm in arms)
    found.add(Result("entropy", f"Entropy of {measure.title}", Role.DESCRIPTIVE, groups, reason=NO_PAIRS))
    for pair in (pair for pair in tables.contrasts if {*pair} <= {*arms}):
        _add_pair(found, tables, measure, by_item[list(pair)], pair)


def _add_pair(found: Findings, tables: Tables, measure: Measure, by_item: pd.DataFrame, pair: Pair) -> None:
    spread = Spread(tables.labels, measure, pair)
    pairs = by_item.dropna()
    shown = by_item if pairs.empty else pairs
    groups = tuple(Group(arm, shown[arm].count(), shown[arm].mean()) for arm in pair)
    # Sums of the same shares in another order differ in their last digits, which would hide true ties.
    differences = (pairs[pair[0]] - pairs[pair[1]]).round(12).to_numpy()
    reason = too_few(spread.head_counts) or (NO_PAIRS if pairs.empty else "")
    if not reason and not differences.any():
        reason = "Every item's entropy is the same in both arms, so there is nothing to compare."
    paired = Result(
        tables.keyed("entropy", pair),
        f"Entropy of {measure.title}, paired over items",
        Role.SUPPORTING,
        groups,
        test="Wilcoxon",
        statistics={"W": MISSING, "items_higher": (differences > 0).sum() if len(pairs) else MISSING},
        effects={"gap": Estimate()},
        reason=reason,
    )
    shuffled = replace(
        paired,
        key=tables.keyed("entropy.permutation", pair),
        title=f"Entropy of {measure.title}, participants shuffled",
        role=Role.SECONDARY,
        test="Permutation",
        statistics={"null_mean": MISSING},
    )
    if not reason:
        gap, reason = Estimate((pairs[pair[0]] - pairs[pair[1]]).mean()), resampling.TOO_FEW_TO_RESAMPLE
        if spread.can_resample:
            draws = np.hstack([_gaps(*map(spread.sums, arms)) for arms in spread.resamples()])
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
