"""Each statistic against a published example, another implementation or a sum done by hand."""

import math
from itertools import product

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from axle_desktop.analysis import agreement, contrasts, plurality, resampling
from axle_desktop.analysis.findings import Findings, Result, Role
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.spread import Spread
from axle_desktop.study.kinds.base import Level
from tests.support.labels import BUILT_IN

ARMS = ("first", "second")
SCALE = BUILT_IN.study.design.item_questions()["harm"]
# Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: four observers by twelve units.
OBSERVERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def spread_of(harm, elicited, scenarios="A", level=Level.ORDINAL):
    """`harm` is people × items, with 0 for no label."""
    person, item = np.nonzero(harm)
    scenario = np.array(list(scenarios))[person % len(scenarios)]
    labels = {
        "session": person,
        "item": np.char.add(scenario, item.astype(str)),
        "harm": harm[person, item],
        "arm": np.where(person < elicited, *ARMS),
        "scenario_block": scenario,
    }
    return Spread(pd.DataFrame(labels), Measure("harm", "", level, True, Origin.ANSWER, question=SCALE), ARMS)


def two_groups(first, second, rows_each=1):
    arms = [ARMS[0]] * len(first) + [ARMS[1]] * len(second)
    data = pd.DataFrame({"value": [*first, *second], "arm": arms, "group": arms, "block": 0})
    return pd.concat([data.assign(session=data.index)] * rows_each, ignore_index=True)


@pytest.mark.parametrize(
    ("level", "expected"), [(Level.ORDINAL, 0.815), (Level.NOMINAL, 0.743), (Level.INTERVAL, 0.849)]
)
def test_alpha_matches_krippendorffs_worked_example(level, expected):
    labels = np.array([[int(cell) for cell in row.replace(".", "0")] for row in OBSERVERS])
    spread = spread_of(labels, 4, level=level)
    assert agreement.weighted(spread, spread.arms[0])[0] == pytest.approx(expected, abs=5e-4)


@given(st.integers(0, 10_000))
def test_resampled_alpha_is_the_librarys_when_nobody_is_repeated(seed):
    harm = np.random.default_rng(seed).integers(0, 6, (6, 8))
    spread = spread_of(harm, 6)
    expected = krippendorff.alpha(np.where(harm, harm, np.nan), level_of_measurement="ordinal")
    assert agreement.weighted(spread, spread.arms[0])[0] == pytest.approx(expected)


@pytest.mark.parametrize("level", [Level.ORDINAL, Level.NOMINAL, Level.INTERVAL])
def test_alpha_and_entropy_cope_with_a_pool_of_300_and_20_items_each(level):
    rng, labels = np.random.default_rng(5), np.zeros((30, 300), int)
    truth = rng.integers(2, 5, 300)
    for row in labels:
        hand = rng.choice(300, 20, replace=False)
        row[hand] = truth[hand] + rng.integers(-1, 2, 20)
    spread = spread_of(labels, 30, level=level)
    expected = krippendorff.alpha(np.where(labels, labels, np.nan), level_of_measurement=level.value)
    assert agreement.weighted(spread, spread.arms[0])[0] == pytest.approx(expected)
    entropies = plurality.entropies(spread.sums(spread.arms[0]))
    assert level is Level.INTERVAL or np.isfinite(entropies).sum() == ((labels > 0).sum(axis=0) > 1).sum()


def test_repeating_people_doesnt_inflate_alpha():
    spread = spread_of(np.random.default_rng(1).integers(1, 6, (24, 30)), 12)
    draws = np.hstack([agreement.weighted(spread, first) for first, _ in spread.resamples()])
    assert draws.mean() == pytest.approx(agreement.weighted(spread, spread.arms[0])[0], abs=0.01)


def test_entropy_is_in_bits_and_needs_two_labels():
    counts = np.array([[2, 2, 0], [5, 0, 0], [1, 2, 1], [0, 1, 0]])[..., None]
    assert plurality.entropies(counts)[:, 0] == pytest.approx([1, 0, 1.5, np.nan], nan_ok=True)


def test_the_entropy_permutation_test_holds_its_level_with_unequal_arms():
    rng, studies = np.random.default_rng(7), 600
    shuffled = paired = 0
    for _ in range(studies):
        leanings, items = rng.normal(0, 0.7, (48, 1)), rng.normal(3, 0.5, 10)
        harm = np.clip(np.rint(leanings + items + rng.normal(0, 0.9, (48, 10))), 1, 5).astype(int)
        spread = spread_of(harm, 36, "AB")
        shuffled += plurality.permutation_test(spread, 199)[0] <= 0.05
        paired += (
            stats.wilcoxon(
                *(plurality.entropies(spread.sums(arm))[:, 0] for arm in spread.arms), method="asymptotic"
            ).pvalue
            <= 0.05
        )
    low, high = stats.binom.interval(0.99, studies, 0.05)
    print(f"false positives: shuffling {shuffled / studies:.1%}, paired Wilcoxon {paired / studies:.1%}")
    assert low <= shuffled <= high
    assert paired > 4 * high


def test_the_entropy_permutation_test_finds_a_real_gap():
    rng = np.random.default_rng(0)
    harm = np.vstack([rng.integers(2, 4, (30, 10)), rng.integers(1, 6, (12, 10))])
    assert plurality.permutation_test(spread_of(harm, 30), 199)[0] == 1 / 200


@given(*[st.lists(st.integers(1, 5), min_size=2, max_size=4)] * 2)
def test_u_and_r_count_the_pairs_that_the_first_group_wins(first, second):
    result = contrasts.mann_whitney("k", "", two_groups(first, second), ARMS)
    if len({*first, *second}) == 1:
        assert math.isnan(result.p) and result.reason == contrasts.ALL_THE_SAME
        return
    signs = [np.sign(a - b) for a, b in product(first, second)]
    assert result.statistics["U"] == signs.count(1) + signs.count(0) / 2
    assert result.effects["r"].value == pytest.approx(np.mean(signs))


def test_intervals_agree_with_scipys_bootstrap():
    rng = np.random.default_rng(3)
    groups = rng.normal(0.5, 1, 40), rng.normal(0, 1, 30)
    result = contrasts.mann_whitney("k", "", two_groups(*groups), ARMS, median=True)
    statistics = {
        "r": lambda a, b, axis: np.sign(a[..., None] - b[..., None, :]).mean(axis=(-1, -2)),
        "difference": lambda a, b, axis: np.median(a, axis) - np.median(b, axis),
    }
    for name, statistic in statistics.items():
        theirs = stats.bootstrap(groups, statistic, n_resamples=3000, method="percentile", rng=rng)
        ours = result.effects[name]
        assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.06)


def test_more_rows_from_the_same_people_dont_narrow_an_interval():
    once, tenfold = (
        contrasts.mann_whitney("k", "", two_groups(range(3, 11), range(8), rows), ARMS) for rows in (1, 10)
    )
    assert tenfold.p < once.p
    assert tenfold.effects["r"] == once.effects["r"]


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4).filter(any))
def test_the_weighted_median_is_that_of_the_repeated_values(counts):
    values = np.array([1.0, 2.5, 7.0, 20.0])
    assert resampling.medians(values, np.array(counts)[:, None])[0] == np.median(np.repeat(values, counts))


def test_permuting_within_cells_sees_through_a_confound():
    data = two_groups([10] * 9 + [1], [10] + [1] * 9).assign(block=lambda rows: rows.value)
    result = contrasts.with_permutation(contrasts.mann_whitney("k", "", data, ARMS), data)
    assert result.p < 0.001
    assert result.statistics["p_permutation"] == 1


def test_the_permuted_p_approaches_the_exact_one():
    data = two_groups([3, 5, 7, 8, 9], [1, 2, 4, 6])
    exact = stats.mannwhitneyu([3, 5, 7, 8, 9], [1, 2, 4, 6], method="exact").pvalue
    result = contrasts.with_permutation(contrasts.mann_whitney("k", "", data, ARMS), data)
    assert result.statistics["p_permutation"] == pytest.approx(exact, abs=0.01)


def test_the_interaction_is_a_difference_of_differences():
    data = pd.concat(
        [two_groups([4, 6], [1, 3]).assign(group="x"), two_groups([2, 4], [1, 3]).assign(group="y")]
    )
    result = contrasts.interaction("k", "", data, ("x", "y"), ARMS)
    assert [group.value for group in result.groups] == [3, 1]
    assert result.statistics == {"t": 1, "dof": 4}
    assert result.p == pytest.approx(0.3739, abs=1e-4)


def test_holm_adjusts_only_the_secondary_tests_that_were_made():
    found = Findings()
    for key, p in {"a": 0.01, "b": 0.04, "c": 0.03, "untested": math.nan}.items():
        found.add(Result(key, "", Role.SECONDARY, test="any", p=p))
    found.add(Result("primary", "", Role.PRIMARY, test="any", p=0.001))
    found.adjust()
    adjusted = {key: value for key, value in found.numbers().items() if key.endswith("p_holm")}
    assert adjusted == {"a.p_holm": 0.03, "b.p_holm": 0.06, "c.p_holm": 0.06, "untested.p_holm": None}
