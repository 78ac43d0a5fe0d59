"""Whom the posts were read as being about."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import ALL_THE_SAME, head_counts, mann_whitney, observations, too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Result, Role
from axle_desktop.analysis.tables import ARMS, Tables


def add(found: Findings, tables: Tables) -> None:
    data = observations(tables.labels, "target")
    counts = pd.crosstab(data.value, data.group).reindex(list(tables.names.targets), fill_value=0)
    found.frames["targets"] = counts.reindex(columns=list(ARMS), fill_value=0)
    found.add(_chi_square(data))
    no_one = observations(tables.people, "no_one")
    found.add(mann_whitney("targets.no_one.participant", "Share of items with no target", no_one))


def _chi_square(data: pd.DataFrame) -> Result:
    """Over the targets that somebody chose."""
    people = head_counts(data, ARMS)
    result = Result(
        "targets",
        "Targets",
        Role.SECONDARY,
        test="χ²",
        statistics={"chi2": MISSING, "dof": MISSING, "smallest_expected": MISSING, "n": len(data)},
        effects={"V": Estimate()},
        reason=too_few(people) or (ALL_THE_SAME if data.value.nunique() == 1 else ""),
    )
    if result.reason:
        return result
    test = stats.chi2_contingency(pd.crosstab(data.value, data.group), correction=False)
    statistics = {"chi2": test.statistic, "dof": test.dof, "smallest_expected": test.expected_freq.min()}
    result = replace(result, statistics={**result.statistics, **statistics}, p=test.pvalue)
    v = np.sqrt(test.statistic / len(data))
    if min(people.values()) < resampling.FEWEST_TO_RESAMPLE:
        return replace(result, effects={"V": Estimate(v)}, reason=resampling.TOO_FEW_TO_RESAMPLE)
    around = resampling.interval(v, _resampled_v(data), centred=True)
    return replace(result, effects={"V": Estimate(v, *np.clip([around.low, around.high], 0, 1))})


def _resampled_v(data: pd.DataFrame) -> np.ndarray:
    """Cramér's V for each resample of participants."""
    target, targets = pd.factorize(data.value, sort=True)
    person, ids = pd.factorize(data.session, sort=True)
    arm = (data.group == ARMS[1]).to_numpy()
    tally = resampling.tally(arm * len(targets) + target, person, (2 * len(targets), len(ids)))
    draws = []
    for weights in resampling.resamples([np.unique(person[~arm]), np.unique(person[arm])], tally.shape[0]):
        table = (tally @ weights).reshape(2, len(targets), -1)
        shares = table / table.sum(axis=(0, 1))
        expected = shares.sum(axis=0, keepdims=True) * shares.sum(axis=1, keepdims=True)
        draws.append(np.sqrt(np.nansum(resampling.ratio((shares - expected) ** 2, expected), axis=(0, 1))))
    return np.hstack(draws)
