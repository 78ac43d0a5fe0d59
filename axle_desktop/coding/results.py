"""Results from reconciled codes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts, mann_whitney, too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.coding import kappa
from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.entries import ALWAYS_LATER
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import UnitKind, main_answer, unit_kinds
from axle_desktop.records.passages import Source

THEMATIC, NO_CARRYOVER = "thematic", "none"
"""The ids of the two carryover codes that are compared, where a codebook has them."""
OWN_ITEMS = "own items"
"""The group of reflections that were written with nobody to compare with."""
_NOTHING = "No such unit has been reconciled."


class Comparison(NamedTuple):
    """One share in two groups: Fisher's exact test over units, and beside it a test over participants."""

    units: Result
    people: Result


@dataclass
class Results:
    """The reconciled codes of the sessions in an analysis, and what was found in them."""

    coding: Coding
    tables: Tables
    rows: pd.DataFrame
    """A row for each reconciled decision."""
    wanted: Counter[str]
    """How many decisions there are in each dimension."""
    people: int
    agreement: list[Result] = field(default_factory=list)
    planned: list[Comparison] = field(default_factory=list)
    by_code: dict[str, dict[Pair, list[Comparison]]] = field(default_factory=dict)
    """By dimension and pair of arms, a comparison for each code."""
    found: Findings = field(default_factory=Findings)

    def of(self, dimension: Dimension) -> pd.DataFrame:
        return self.rows[self.rows.dimension == dimension.id]

    @property
    def partial(self) -> bool:
        return len(self.rows) < self.wanted.total()

    @cached_property
    def later(self) -> set[str]:
        """The kinds of unit that were coded in the later pass."""
        return {*ALWAYS_LATER, *(unit.kind for unit in self.coding.units.values() if unit.later)}

    @cached_property
    def _kinds(self) -> dict[str, UnitKind]:
        return unit_kinds([self.coding.study, *self.tables.versions.values()])

    def arms_with(self, kind: str) -> frozenset[str]:
        """The arms whose people can give units of this kind."""
        return self._kinds[kind].arms if kind in self._kinds else frozenset()

    def contrasts(self, dimension: Dimension) -> list[Pair]:
        """The plan's pairs of arms in which both have the dimension's units."""
        return [pair for pair in self.tables.contrasts if {*pair} <= self.arms_with(dimension.unit)]

    @property
    def carryover(self) -> Dimension | None:
        """The first dimension that gives each carryover unit a single code."""
        return next((each for each in self.coding.codebook.of(Source.CARRYOVER) if not each.several), None)

    @property
    def without_account(self) -> list[str]:
        """The arms that give reasons for their labels with no narrative or story to carry over from."""
        arms = self.arms_with(main_answer(self.coding.study.design)) - self.arms_with(Source.CARRYOVER)
        return [arm for arm in self.tables.arms if arm in arms]

    def counts(
        self, rows: pd.DataFrame, dimension: Dimension, by: pd.Series
    ) -> tuple[pd.DataFrame, pd.Series]:
        """How many units in each group (a column) have each code (a row), and how many units each group has.

        A group is an arm or one of `cells`. They come in the order of the study's arms.
        """
        held = (
            pd.DataFrame({code.id: holding(rows, {code.id}) for code in dimension.codes}).groupby(by).sum().T
        )
        order = sorted(held.columns, key=lambda name: self.tables.arms.index(name.partition(".")[0]))
        return held[order].set_axis([code.label for code in dimension.codes]), by.value_counts()[order]


def tabulate(coding: Coding, tables: Tables) -> Results:
    sessions = tables.sessions.set_index("session")
    decisions = [each for each in coding.decisions() if coding.session_of[each[0].id] in sessions.index]
    rows = pd.DataFrame(
        [
            (pair.session, pair.unit.kind, pair.unit.item, pair.dimension.id, frozenset(codes))
            for pair in coding.frozen_pairs(decisions)
            if (codes := coding.reconciled(pair))
        ],
        columns=["session", "kind", "item", "dimension", "codes"],
    ).astype({"session": "str"})
    rows = rows.join(sessions.reindex(columns=["arm", "stratum", "reflection_basis"]), on="session")
    apart = (rows.kind == Source.REFLECTION) & (rows.reflection_basis == OWN_ITEMS)
    rows["group"] = rows.arm.mask(apart, OWN_ITEMS)
    people = {coding.session_of[unit.id] for unit, _ in decisions}
    return Results(coding, tables, rows, Counter(dimension.id for _, dimension in decisions), len(people))


def holding(rows: pd.DataFrame, codes: frozenset[str] | set[str]) -> pd.Series:
    """1 for each row that has any of the codes, and otherwise 0."""
    return pd.Series([float(bool(each & codes)) for each in rows.codes], rows.index, float)


def cells(rows: pd.DataFrame) -> pd.Series:
    """Each row's arm and stratum, joined by a full stop, or its arm alone if it has no stratum."""
    pairs = zip(rows.arm, rows.stratum, strict=True)
    return pd.Series(
        [arm if pd.isna(stratum) else f"{arm}.{stratum}" for arm, stratum in pairs], rows.index, "str"
    )


def arm_group(arm: str, carryover: Dimension | None) -> str:
    """An arm's name as a group beside the carryover codes: its id, unless a code has that too."""
    taken = carryover and any(code.id == arm for code in carryover.codes)
    return f"arm.{arm}" if taken else arm


def given_carryover(coded: Results) -> pd.DataFrame:
    """Whether each reason for a label is situated, grouped by its carryover code or else by arm."""
    reasons = coded.coding.codebook.of(main_answer(coded.coding.study.design))
    grounding, carryover = next((each for each in reasons if each.situated), None), coded.carryover
    rows = coded.of(grounding) if grounding else coded.rows[:0]
    carried = coded.of(carryover) if carryover else coded.rows[:0]
    codes = {(row.session, row.item): min(row.codes) for row in carried.itertuples()}
    without = {arm: arm_group(arm, carryover) for arm in coded.without_account}
    groups = [without.get(str(row.arm)) or codes.get((row.session, row.item)) for row in rows.itertuples()]
    situated = holding(rows, grounding.situated if grounding else set())
    return rows.assign(value=situated, group=pd.Series(groups, rows.index, "str"))


def analyse(coding: Coding, tables: Tables) -> Results:
    coded = tabulate(coding, tables)
    found = coded.found
    found.note("coding.participants", coded.people)
    found.note("coding.decisions", coded.wanted.total())
    found.note("coding.reconciled", len(coded.rows))
    found.note("coding.complete", not coded.partial)
    # An exclusion made after reconciling began must not move κ.
    coded.agreement = kappa.agreement(coding.independent_pairs())
    for result in coded.agreement:
        found.add(result)
    if coded.rows.empty:
        return coded

    coded.planned = _adjusted(found, [*_situated_by_arm(coded), *_situated_by_carryover(coded)])
    explored = []
    for dimension in coding.codebook.dimensions:
        rows = coded.of(dimension)
        _note_shares(found, rows, dimension, by_cell=dimension.unit not in coded.later)
        for pair, code in product(() if rows.empty else coded.contrasts(dimension), dimension.codes):
            data = rows.assign(value=holding(rows, {code.id}))
            key = tables.keyed(f"{dimension.id}.code.{code.id}", pair)
            explored.append((dimension.id, pair, compare(key, code.label, data, pair)))
    for (name, pair, _), each in zip(explored, _adjusted(found, [each[2] for each in explored]), strict=True):
        coded.by_code.setdefault(name, {}).setdefault(pair, []).append(each)
    return coded


def _situated_by_arm(coded: Results) -> Iterator[Comparison]:
    captions = coded.tables.names.arms
    dimensions = [each for each in coded.coding.codebook.dimensions if each.situated]
    for dimension in dimensions:
        rows = coded.of(dimension)
        data = rows.assign(value=holding(rows, dimension.situated))
        for pair in coded.contrasts(dimension):
            title = (
                f"{dimension.label}: " * (len(dimensions) > 1)
                + f"{captions[pair[0]]} against {captions[pair[1]]}"
            )
            yield compare(coded.tables.keyed(f"{dimension.id}.situated", pair), title, data, pair)


def _situated_by_carryover(coded: Results) -> Iterator[Comparison]:
    data, carryover = given_carryover(coded), coded.carryover
    for group, values in data.groupby("group").value:
        coded.found.note(f"coding.situated_given.{group}.share", values.mean())
        coded.found.note(f"coding.situated_given.{group}.n", len(values))
    if carryover is None or not any(each.situated for each in coded.coding.codebook.dimensions):
        return
    codes = {code.id for code in carryover.codes}
    if {THEMATIC, NO_CARRYOVER} <= codes:
        key, title = f"{carryover.id}.{THEMATIC}_vs_{NO_CARRYOVER}", "Thematic carryover against none"
        yield compare(key, title, data, (THEMATIC, NO_CARRYOVER), within_people=True)
    for arm in coded.without_account if NO_CARRYOVER in codes else ():
        title = f"No carryover against {coded.tables.names.arms[arm]}"
        yield compare(
            f"{carryover.id}.{NO_CARRYOVER}_vs_{arm}", title, data, (NO_CARRYOVER, arm_group(arm, carryover))
        )


def _note_shares(found: Findings, rows: pd.DataFrame, dimension: Dimension, *, by_cell: bool) -> None:
    parts = {"all": rows[rows.group != OWN_ITEMS]}
    if (rows.group == OWN_ITEMS).any():
        parts["own_items"] = rows[rows.group == OWN_ITEMS]
    if by_cell:
        parts |= {f"cell.{cell}": part for cell, part in rows.groupby(cells(rows))}
    for name, part in parts.items():
        found.note(f"coding.{dimension.id}.n.{name}", len(part))
        for code in dimension.codes:
            found.note(
                f"coding.{dimension.id}.code.{code.id}.{name}", holding(part, {code.id}).mean(), _NOTHING
            )


def _adjusted(found: Findings, family: list[Comparison]) -> list[Comparison]:
    """Add the comparisons to `found`. Each level is a Holm family, since both test the same hypotheses."""
    for level in ([each.units for each in family], [each.people for each in family]):
        own = Findings({result.key: result for result in level})
        own.adjust()
        found.include(own)
    return [Comparison(found.results[each.units.key], found.results[each.people.key]) for each in family]


def compare(
    key: str, title: str, data: pd.DataFrame, groups: Pair, *, within_people: bool = False
) -> Comparison:
    """Compare two groups' shares. `within_people` pairs them, for groups that one person can be in both of.

    `data` has a row for each unit, with its `session`, `arm`, `group`, and a `value` of 0 or 1.
    """
    data = data[data.group.isin(groups)]
    shares = data.groupby(["session", "group"], as_index=False).value.mean()
    test = _paired if within_people else mann_whitney
    return Comparison(
        _fisher(f"coding.{key}.unit", title, data, groups),
        test(f"coding.{key}.participant", title, shares, groups),
    )


def _fisher(key: str, title: str, data: pd.DataFrame, groups: Pair) -> Result:
    sides = [data.value[data.group == name] for name in groups]
    people = head_counts(data, groups)
    result = Result(
        key,
        title,
        Role.SECONDARY,
        tuple(Group(name, len(side), side.mean()) for name, side in zip(groups, sides, strict=True)),
        test="Fisher's exact",
        statistics={f"count.{name}": side.sum() for name, side in zip(groups, sides, strict=True)},
        effects={"difference": Estimate()},
        reason=too_few(people),
    )
    if result.reason:
        return result
    p = stats.fisher_exact([[side.sum(), len(side) - side.sum()] for side in sides]).pvalue
    difference = Estimate(sides[0].mean() - sides[1].mean())
    if min(people.values()) >= resampling.FEWEST_TO_RESAMPLE:
        difference = resampling.interval(difference.value, _resampled_differences(data, groups[0]))
    reason = resampling.TOO_FEW_TO_RESAMPLE if np.isnan(difference.low) else ""
    return replace(result, p=p, effects={"difference": difference}, reason=reason)


def _resampled_differences(data: pd.DataFrame, first: str) -> np.ndarray:
    """The difference in shares for each resample of people within their arms."""
    person, ids = pd.factorize(data.session, sort=True)
    cell = 2 * (data.group != first).to_numpy() + data.value.to_numpy(int)
    tally = resampling.tally(cell, person, (4, len(ids)))
    draws = []
    for weights in resampling.resamples(resampling.blocks(data.groupby("session").first(), "arm"), 4):
        table = (tally @ weights).reshape(2, 2, -1)
        shares = resampling.ratio(table[:, 1], table.sum(axis=1))
        draws.append(shares[0] - shares[1])
    return np.hstack(draws)


def _paired(key: str, title: str, shares: pd.DataFrame, groups: Pair) -> Result:
    """Wilcoxon's signed ranks, over the people who have units in both groups, with p from flipping signs."""
    both = shares.pivot(index="session", columns="group", values="value").reindex(columns=groups).dropna()
    gaps = (both[groups[0]] - both[groups[1]]).round(12).to_numpy(float)
    gaps = gaps[gaps != 0]
    result = Result(
        key,
        title,
        Role.SECONDARY,
        tuple(Group(name, len(both), both[name].mean()) for name in groups),
        test="Wilcoxon",
        statistics={"W": MISSING},
    )
    if len(gaps) < resampling.FEWEST_TO_TEST:
        return replace(
            result, reason="A paired test needs two participants whose shares in the groups differ."
        )
    signed = np.sign(gaps) * stats.rankdata(np.abs(gaps))
    test = stats.permutation_test(
        (signed,),
        np.sum,
        permutation_type="samples",
        n_resamples=resampling.PERMUTATIONS,
        rng=resampling.SEED,
    )
    smaller = min(signed[signed > 0].sum(), abs(signed[signed < 0].sum()))
    return replace(result, statistics={"W": smaller}, p=test.pvalue)
