"""The arms compared on a choice among unordered options, or on several choices."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, stats

from axle_desktop.analysis import outcomes, resampling
from axle_desktop.analysis.contrasts import ALL_THE_SAME, head_counts, observations, too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.regression import Comparison
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.study.kinds.base import Level

MOST_OPTIONS_TESTED = 20


def add(found: Findings, tables: Tables) -> None:
    for measure in (each for each in outcomes.outcomes(tables) if each.level in (Level.NOMINAL, Level.SET)):
        rows = tables.rows(measure)
        for pair in outcomes.pairs_for(measure, tables):
            found.add(permutation_test(rows, measure, pair, tables))
            if measure.level is Level.NOMINAL:
                found.add(_chi_square(tables.keyed(measure.key, pair), measure, rows, pair))
        if measure.level is Level.NOMINAL and len(measure.categories) <= MOST_OPTIONS_TESTED:
            _add_options(found, measure, rows, tables)


def option_key(measure: Measure, option: object) -> str:
    """The beginning of the keys of one option's adjusted share."""
    if measure.level is Level.SET:
        return f"{measure.renamed or 'arms'}.{measure.column}.{option}{measure.suffix}.adjusted"
    return f"{measure.key}.option.{option}"


def _add_options(found: Findings, measure: Measure, rows: pd.DataFrame, tables: Tables) -> None:
    people = tables.participants
    allowed = outcomes.covariates(people, measure, tables)
    shares = pd.DataFrame(measure.chosen(rows), rows.session).groupby("session").mean()
    for place, option in enumerate(measure.categories):
        data = observations(people.assign(value=people.session.map(shares[place])), "value")
        arms = Comparison(data, tables.arms, allowed)
        for pair in outcomes.pairs_for(measure, tables):
            key = tables.keyed(option_key(measure, option.value), pair)
            found.add(arms.difference(key, f"{measure.title}: {option.label}", Role.EXPLORATORY, pair))


def _chi_squares(first: np.ndarray, both: np.ndarray) -> np.ndarray:
    """Pearson's χ² for each column of the first group's counts. `both` holds the two groups' together."""
    share = first.sum(axis=0) / both.sum()
    return np.nansum(resampling.ratio((first - both * share) ** 2, both * share * (1 - share)), axis=0)


def permutation_test(
    rows: pd.DataFrame, measure: Measure, pair: Pair, tables: Tables, count: int = resampling.PERMUTATIONS
) -> Result:
    """The p of χ² when people, with all their answers, are shuffled between two arms within scenario."""
    rows = rows[rows.arm.isin(pair)]
    people, chosen = rows.drop_duplicates("session"), measure.chosen(rows)
    sizes = head_counts(people, pair, "arm")
    within, member = resampling.blocks(people, "scenario_block"), (people.arm == pair[0]).to_numpy()
    reason = too_few(sizes) or ALL_THE_SAME * bool((chosen == chosen[:1]).all())
    reason = reason or resampling.unshuffled(member, within)
    observed = p = MISSING
    if not reason:
        person = pd.factorize(rows.session)[0]
        tally = sparse.csr_array(chosen.T) @ resampling.tally(
            np.arange(len(rows)), person, (len(rows), len(people))
        )
        both = tally @ np.ones((len(people), 1))
        [observed] = _chi_squares(tally @ member[:, None].astype(float), both)
        null = np.hstack(
            [
                _chi_squares(tally @ each, both)
                for each in resampling.shuffles(member, within, len(both), count)
            ]
        )
        p = (1 + np.sum(null >= observed - 1e-9)) / (1 + len(null))
    return Result(
        outcomes.sound_key(measure, pair, tables),
        measure.title,
        outcomes.role_of(measure, pair, tables),
        test="Permutation",
        statistics={"chi2": observed, "n": len(people)},
        p=p,
        reason=reason,
    )


def _chi_square(key: str, measure: Measure, rows: pd.DataFrame, pair: Pair) -> Result:
    """The usual test, over the options that somebody chose. It takes every row as independent."""
    data = observations(rows[rows.arm.isin(pair)], measure.name)
    people = head_counts(data, pair)
    result = Result(
        key,
        measure.title,
        Role.SUPPORTING,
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
    around = resampling.interval(v, _resampled_v(data, pair[1]), centred=True)
    return replace(result, effects={"V": Estimate(v, *np.clip([around.low, around.high], 0, 1))})


def _resampled_v(data: pd.DataFrame, second: str) -> np.ndarray:
    """Cramér's V for each resample of participants."""
    option, options = pd.factorize(data.value)
    person, ids = pd.factorize(data.session, sort=True)
    arm = (data.group == second).to_numpy()
    tally = resampling.tally(arm * len(options) + option, person, (2 * len(options), len(ids)))
    draws = []
    for weights in resampling.resamples([np.unique(person[~arm]), np.unique(person[arm])], tally.shape[0]):
        table = (tally @ weights).reshape(2, len(options), -1)
        shares = table / table.sum(axis=(0, 1))
        expected = shares.sum(axis=0, keepdims=True) * shares.sum(axis=1, keepdims=True)
        draws.append(np.sqrt(np.nansum(resampling.ratio((shares - expected) ** 2, expected), axis=(0, 1))))
    return np.hstack(draws)
