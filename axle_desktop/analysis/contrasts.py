"""Groups compared on one measure as they stand, allowing for nothing: rank tests and the like."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.findings import MISSING, Estimate, Group, Result, Role
from axle_desktop.analysis.resampling import FEWEST_TO_RESAMPLE, FEWEST_TO_TEST
from axle_desktop.analysis.tables import Pair

ALL_THE_SAME = "Every value is the same, so there is nothing to compare."


def observations(table: pd.DataFrame, measure: str, by: str = "arm") -> pd.DataFrame:
    """The rows of a table that have `measure`, in the form that the tests take."""
    kept = table.columns.intersection(["session", "arm", "stratum", "block", "scenario_block"])
    return table[kept].assign(group=table[by], value=table[measure])[
        table[measure].notna() & table[by].notna()
    ]


def too_few(people: dict[str, int]) -> str:
    """Why groups with these numbers of participants can't be tested, if they can't."""
    if empty := [name for name, count in people.items() if not count]:
        return f"There is no such data for {' or '.join(empty)}."
    if min(people.values()) < FEWEST_TO_TEST:
        return f"A test needs at least {FEWEST_TO_TEST} participants in each group."
    return ""


def head_counts(data: pd.DataFrame, groups: tuple[str, ...], by: str = "group") -> dict[str, int]:
    return {name: data.session[data[by] == name].nunique() for name in groups}


def mann_whitney(
    key: str,
    title: str,
    data: pd.DataFrame,
    groups: Pair,
    role: Role = Role.SECONDARY,
    *,
    median: bool = False,
) -> Result:
    """Compare the `value` of two groups in `data`, which also has `session` and `group` columns.

    U and r are the first group's. A person may have several rows; intervals resample people, not rows.
    """
    data = data[data.group.isin(groups) & data.value.notna()]
    first, second = (data.value[data.group == name] for name in groups)
    people = head_counts(data, groups)
    result = Result(
        key,
        title,
        role,
        tuple(
            Group(name, len(values), values.median() if median else values.mean())
            for name, values in zip(groups, (first, second), strict=True)
        ),
        test="Mann–Whitney",
        statistics={"U": MISSING},
        effects={"r": Estimate(), "difference": Estimate()},
        reason=too_few(people) or (ALL_THE_SAME if data.value.nunique() == 1 else ""),
    )
    if result.reason:
        return result
    test = stats.mannwhitneyu(
        first, second, alternative="two-sided", method="asymptotic", use_continuity=True
    )
    r = 2 * test.statistic / (len(first) * len(second)) - 1
    difference = result.groups[0].value - result.groups[1].value
    result = replace(result, statistics={"U": test.statistic}, p=test.pvalue)
    if min(people.values()) < FEWEST_TO_RESAMPLE:
        effects = {"r": Estimate(r), "difference": Estimate(difference)}
        return replace(result, effects=effects, reason=resampling.TOO_FEW_TO_RESAMPLE)
    rs, differences = resampled_effects(data, groups[0], median=median)
    effects = {"r": resampling.interval(r, rs), "difference": resampling.interval(difference, differences)}
    return replace(result, effects=effects)


def resampled_effects(data: pd.DataFrame, first: str, *, median: bool) -> np.ndarray:
    """Two rows: the rank-biserial r of each resample, and its difference in means or medians."""
    values, cells = np.unique(data.value.to_numpy(float), return_inverse=True)
    person, ids = pd.factorize(data.session, sort=True)
    in_first = (data.group == first).to_numpy()
    sides = (in_first, ~in_first)
    tallies = [resampling.tally(cells[side], person[side], (len(values), len(ids))) for side in sides]
    centre = resampling.medians if median else resampling.means
    draws = []
    for weights in resampling.resamples([np.unique(person[side]) for side in sides], len(values)):
        ours, theirs = (tally @ weights for tally in tallies)
        u = (ours * (theirs.cumsum(axis=0) - theirs / 2)).sum(axis=0)
        r = 2 * u / (ours.sum(axis=0) * theirs.sum(axis=0)) - 1
        draws.append([r, centre(values, ours) - centre(values, theirs)])
    return np.hstack(draws)


def with_permutation(result: Result, data: pd.DataFrame) -> Result:
    """Add the rank sum's p when arms are dealt afresh within scenario × stratum, as in allocation."""
    p, reason = MISSING, result.reason
    if not np.isnan(result.p):
        data = data[data.group.isin([each.name for each in result.groups])]
        ranks, member = stats.rankdata(data.value), (data.group == result.groups[0].name).to_numpy()
        within = resampling.blocks(data, "block")
        if not (stuck := resampling.unshuffled(member, within)):
            dealt = resampling.shuffles(member, within, 1, resampling.PERMUTATIONS)
            p = resampling.permutation_p(ranks @ member, np.hstack([ranks @ each for each in dealt]))
        else:
            reason = f"{reason} {stuck}".strip()
    return replace(result, statistics={**result.statistics, "p_permutation": p}, reason=reason)


def interaction(key: str, title: str, data: pd.DataFrame, strata: Pair, arms: Pair) -> Result:
    """Whether the arms differ more in the first stratum: a Welch contrast of four cells' means."""
    cells = {
        f"{arm} in {stratum}": data.value[(data.group == stratum) & (data.arm == arm)].to_numpy(float)
        for stratum in strata
        for arm in arms
    }
    sizes = np.array([len(cell) for cell in cells.values()])
    centres = np.array([cell.mean() if len(cell) else MISSING for cell in cells.values()])
    gaps = centres[::2] - centres[1::2]
    result = Result(
        key,
        title,
        Role.SUPPORTING,
        tuple(map(Group, strata, sizes[::2] + sizes[1::2], gaps)),
        test="Welch contrast",
        statistics={"t": MISSING, "dof": MISSING},
        effects={"difference": Estimate()},
        reason=too_few(dict(zip(cells, sizes, strict=True))),
    )
    if result.reason:
        return result
    if all(np.ptp(cell) == 0 for cell in cells.values()):
        return replace(result, reason="No value varies within its group, so there is no error to test by.")
    errors = np.array([cell.var(ddof=1) for cell in cells.values()]) / sizes
    difference = gaps[0] - gaps[1]
    t, dof = difference / np.sqrt(errors.sum()), errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum()
    result = replace(result, statistics={"t": t, "dof": dof}, p=2 * stats.t.sf(abs(t), dof))
    if sizes.min() < FEWEST_TO_RESAMPLE:
        return replace(
            result, effects={"difference": Estimate(difference)}, reason=resampling.TOO_FEW_TO_RESAMPLE
        )
    shares = np.concatenate(list(cells.values())) * np.repeat(np.array([1, -1, -1, 1]) / sizes, sizes)
    within = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
    draws = np.hstack([shares @ weights for weights in resampling.resamples(within, 1)])
    return replace(result, effects={"difference": resampling.interval(difference, draws)})


def kruskal_wallis(
    key: str, title: str, data: pd.DataFrame, groups: tuple[str, ...], *, median: bool = False
) -> Result:
    """Any number of groups, with one row of `data` for each person."""
    samples = {name: data.value[data.group == name] for name in groups}
    values = tuple(
        Group(name, len(each), each.median() if median else each.mean()) for name, each in samples.items()
    )
    reason = too_few(head_counts(data, groups)) or (ALL_THE_SAME if data.value.nunique() == 1 else "")
    if len(groups) < 2:
        return Result(key, title, Role.DESCRIPTIVE, values, reason="Nobody has given such an answer.")
    statistic, p = (MISSING, MISSING) if reason else stats.kruskal(*samples.values())
    return Result(key, title, Role.SUPPORTING, values, "Kruskal–Wallis", {"H": statistic}, p=p, reason=reason)


def fisher(key: str, title: str, data: pd.DataFrame, groups: Pair) -> Result:
    """Two groups' shares of yes, with one row of `data` for each person."""
    samples = [data.value[data.group == name] for name in groups]
    values = tuple(Group(name, len(each), each.mean()) for name, each in zip(groups, samples, strict=True))
    reason = too_few(head_counts(data, groups))
    p = MISSING if reason else stats.fisher_exact([[each.sum(), (1 - each).sum()] for each in samples]).pvalue
    statistics = {"difference": values[0].value - values[1].value}
    return Result(key, title, Role.SUPPORTING, values, "Fisher", statistics, p=p, reason=reason)
