"""Results from reconciled codes."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts, mann_whitney, too_few
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.tables import ARMS, CONTROL, ELICITATION, Tables
from axle_desktop.coding import kappa
from axle_desktop.coding.codebook import Dimension, Kind
from axle_desktop.coding.state import Coding

GROUNDING, AXIS, CARRYOVER = "grounding", "axis", "carryover"
THEMATIC, NO_CARRYOVER = "thematic", "none"
OWN_ITEMS = "own items"
"""The group of reflections that were written with nobody to compare with."""
_NOTHING = "No such unit has been reconciled."


@dataclass(frozen=True)
class Comparison:
    """One share in two groups: Fisher's exact test over units, and beside it a test over participants."""

    units: Result
    people: Result


@dataclass
class Coded:
    coding: Coding
    rows: pd.DataFrame
    """A row for each reconciled decision about a session in the analysis."""
    wanted: Counter[str]
    """How many decisions there are in each dimension."""
    people: int
    agreement: list[Result] = field(default_factory=list)
    planned: list[Comparison] = field(default_factory=list)
    by_code: dict[str, list[Comparison]] = field(default_factory=dict)
    found: Findings = field(default_factory=Findings)

    def of(self, dimension: Dimension) -> pd.DataFrame:
        return self.rows[self.rows.dimension == dimension.id]

    @property
    def partial(self) -> bool:
        return len(self.rows) < self.wanted.total()


def tabulate(coding: Coding, tables: Tables) -> Coded:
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
    rows = rows.join(sessions[["arm", "stratum", "scenario", "reflection_basis"]], on="session")
    apart = (rows.kind == Kind.REFLECTION) & (rows.reflection_basis == OWN_ITEMS)
    rows["group"] = rows.arm.mask(apart, OWN_ITEMS)
    people = {coding.session_of[unit.id] for unit, _ in decisions}
    return Coded(coding, rows, Counter(dimension.id for _, dimension in decisions), len(people))


def holding(rows: pd.DataFrame, codes: frozenset[str] | set[str]) -> pd.Series:
    """1 for each row that has any of the codes, and otherwise 0."""
    return pd.Series([float(bool(each & codes)) for each in rows.codes], rows.index, float)


def counts(rows: pd.DataFrame, dimension: Dimension, by: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """How many units in each group (a column) have each code (a row), and how many units each group has."""
    held = pd.DataFrame({code.id: holding(rows, {code.id}) for code in dimension.codes})
    return held.groupby(by).sum().T, by.value_counts().sort_index()


def cells(rows: pd.DataFrame) -> pd.Series:
    """Arm × stratum, or the arm alone in a study without strata."""
    return (rows.arm + "." + rows.stratum).fillna(rows.arm)


def given_carryover(coded: Coded) -> pd.DataFrame:
    """Whether each rationale is situated, grouped by its carryover code, or as control."""
    grounding, carryover = (coded.coding.codebook.get(each) for each in (GROUNDING, CARRYOVER))
    rows = coded.of(grounding) if grounding and grounding.situated else coded.rows[:0]
    carried = coded.of(carryover) if carryover and not carryover.several else coded.rows[:0]
    codes = {(row.session, row.item): min(row.codes) for row in carried.itertuples()}
    groups = [
        CONTROL if row.arm == CONTROL else codes.get((row.session, row.item)) for row in rows.itertuples()
    ]
    situated = holding(rows, grounding.situated if grounding else set())
    return rows.assign(value=situated, group=pd.Series(groups, rows.index, "str"))


def analyse(coding: Coding, tables: Tables) -> Coded:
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

    data = given_carryover(coded)
    planned = (
        ("grounding.situated", "Elicitation against control", data.assign(group=data.arm), ARMS),
        ("carryover.thematic_vs_none", "Thematic carryover against none", data, (THEMATIC, NO_CARRYOVER)),
        ("carryover.none_vs_control", "No carryover against control", data, (NO_CARRYOVER, CONTROL)),
    )
    coded.planned = _adjusted(found, [compare(*each) for each in planned])
    for group, values in data.groupby("group").value:
        found.note(f"coding.situated_given.{group}.share", values.mean())
        found.note(f"coding.situated_given.{group}.n", len(values))

    explored = []
    for dimension in coding.codebook.dimensions:
        rows = coded.of(dimension)
        _note_shares(found, rows, dimension)
        for code in () if dimension.unit.later or rows.empty else dimension.codes:
            data = rows.assign(value=holding(rows, {code.id}))
            explored.append((dimension.id, compare(f"{dimension.id}.code.{code.id}", code.label, data, ARMS)))
    for (name, _), each in zip(explored, _adjusted(found, [each for _, each in explored]), strict=True):
        coded.by_code.setdefault(name, []).append(each)
    return coded


def _note_shares(found: Findings, rows: pd.DataFrame, dimension: Dimension) -> None:
    parts = {"all": rows[rows.group != OWN_ITEMS]}
    if (rows.group == OWN_ITEMS).any():
        parts["own_items"] = rows[rows.group == OWN_ITEMS]
    if dimension.id == AXIS:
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


def compare(key: str, title: str, data: pd.DataFrame, groups: tuple[str, str]) -> Comparison:
    """`data` has a row for each unit, with its `session`, `arm`, `group`, and a `value` of 0 or 1."""
    data = data[data.group.isin(groups)]
    shares = data.groupby(["session", "group"], as_index=False).value.mean()
    within_people = CONTROL not in groups and ELICITATION not in groups
    test = _paired if within_people else mann_whitney
    return Comparison(
        _fisher(f"coding.{key}.unit", title, data, groups),
        test(f"coding.{key}.participant", title, shares, groups),
    )


def _fisher(key: str, title: str, data: pd.DataFrame, groups: tuple[str, str]) -> Result:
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
    """People are resampled within their arm. One person may have units in both groups."""
    person, ids = pd.factorize(data.session, sort=True)
    cell = 2 * (data.group != first).to_numpy() + data.value.to_numpy(int)
    tally = resampling.tally(cell, person, (4, len(ids)))
    draws = []
    for weights in resampling.resamples(resampling.blocks(data.groupby("session").first(), "arm"), 4):
        table = (tally @ weights).reshape(2, 2, -1)
        shares = resampling.ratio(table[:, 1], table.sum(axis=1))
        draws.append(shares[0] - shares[1])
    return np.hstack(draws)


def _paired(key: str, title: str, shares: pd.DataFrame, groups: tuple[str, str]) -> Result:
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
