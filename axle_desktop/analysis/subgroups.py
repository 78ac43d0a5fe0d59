"""Exploratory comparisons: between strata or the values of any column, and between arms within each."""

from dataclasses import replace

import pandas as pd

from axle_desktop.analysis import outcomes, selection
from axle_desktop.analysis.contrasts import interaction, mann_whitney, observations
from axle_desktop.analysis.findings import Findings, Group, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.regression import Comparison
from axle_desktop.analysis.tables import Pair, Tables

OTHER_STRATA = "other strata"


def compared(tables: Tables) -> list[Measure]:
    """The primary outcomes and the item form's questions, where they have a mean."""
    return list({each.name: each for each in (*tables.primary, *tables.ratings) if each.numeric}.values())


def _between(
    people: pd.DataFrame, group: pd.Series, names: list[str], measure: Measure, tables: Tables
) -> Comparison:
    """Groups compared, allowing for arm and for each usual covariate that doesn't settle the group."""
    allowed = people[["arm", *outcomes.covariate_names(measure, tables)]]
    settling = [name for name in allowed if group.groupby(allowed[name], dropna=False).nunique().le(1).all()]
    data = observations(people.assign(group=group), measure.name, "group")
    return Comparison(data, names, allowed.drop(columns=settling))


def _cells(
    people: pd.DataFrame, group: pd.Series, names: list[str], measure: Measure, tables: Tables
) -> Comparison:
    cells = [f"{arm} in {name}" for name in names for arm in tables.arms]
    data = observations(people.assign(group=people.arm + " in " + group.astype("str")), measure.name, "group")
    return Comparison(data, cells, outcomes.covariates(people, measure, tables))


def _gap_between(one: str, other: str, pair: Pair) -> dict[str, float]:
    """The arms' difference in one group, less that in another."""
    cells = (f"{arm} in {name}" for name in (one, other) for arm in pair)
    return dict(zip(cells, (1.0, -1.0, -1.0, 1.0), strict=True))


def add_strata(found: Findings, tables: Tables) -> None:
    """With more than two strata, the first is set against all the others."""
    strata, people = tables.names.strata, tables.participants
    if not strata:
        return
    two = (strata[0], strata[1] if len(strata) == 2 else OTHER_STRATA)
    group = people.stratum.where(people.stratum.isna() | (people.stratum == two[0]), two[1])
    for measure in compared(tables):
        name, title = measure.name, measure.title
        data = observations(people.assign(group=group), name, "group")
        found.add(
            _with_each_stratum(
                mann_whitney(f"strata.{name}.participant", title, data, two, Role.SUPPORTING), data, strata
            )
        )
        between = _between(people, group, list(two), measure, tables)
        found.add(between.difference(f"strata.{name}.adjusted", title, Role.EXPLORATORY, two))
        cells = _cells(people, group, list(two), measure, tables)
        for pair in tables.contrasts:
            found.add(interaction(tables.keyed(f"interaction.{name}", pair), title, data, two, pair))
            key = tables.keyed(f"interaction.{name}.adjusted", pair)
            found.add(
                replace(
                    cells.test(key, f"{title}, arm × stratum", Role.EXPLORATORY, _gap_between(*two, pair)),
                    groups=(),
                )
            )
        for stratum in strata:
            _add_cell(found, tables, measure, stratum)


def _with_each_stratum(result: Result, data: pd.DataFrame, strata: tuple[str, ...]) -> Result:
    named = [each.name for each in result.groups]
    pooled = [(name, data.value[data.stratum == name]) for name in strata if name not in named]
    groups = (*result.groups, *(Group(name, len(values), values.mean()) for name, values in pooled))
    empty = " or ".join(name for name, values in pooled if values.empty)
    reason = f"{result.reason} There is no such data for {empty}.".strip() if empty else result.reason
    return replace(result, groups=groups, reason=reason)


def _add_cell(found: Findings, tables: Tables, measure: Measure, stratum: str) -> None:
    key, title = f"cells.{stratum}.{measure.name}", f"{measure.title}, {stratum}"
    people = tables.participants[tables.participants.stratum == stratum]
    levels = {"participant": people}
    if outcomes.tested_by_label(measure):
        levels["item"] = tables.labels[tables.labels.stratum == stratum]
    arms = outcomes.comparison(people, measure, tables)
    for pair in tables.contrasts:
        found.add(arms.difference(tables.keyed(f"{key}.adjusted", pair), title, Role.EXPLORATORY, pair))
        for level, rows in levels.items():
            data = observations(rows, measure.name)
            found.add(mann_whitney(tables.keyed(f"{key}.{level}", pair), title, data, pair, Role.SUPPORTING))


def add_by(found: Findings, tables: Tables, column: str) -> None:
    """Groups of items share their people, so they are described and never tested against each other."""
    chosen, people = selection.variable(tables, column), tables.participants
    groups = selection.groups(chosen)
    group = None if chosen.of_items else people.session.map(groups.astype("str"))
    names = [name for name in groups.cat.categories if group is None or (group == name).any()]
    found.frames[f"by.{column}"] = pd.DataFrame({"group": names})
    for measure in (each for each in compared(tables) if each.per_item or group is not None):
        key, means = f"by.{column}.{measure.name}", []
        for name in names:
            if group is None:
                labels = tables.labels[tables.labels["item"].isin(groups.index[groups == name])]
                own = people.assign(
                    **{measure.name: people.session.map(labels.groupby("session")[measure.name].mean())}
                )
            else:
                own = people[group == name]
            means.append(Group(name, own[measure.name].count(), own[measure.name].mean()))
            arms = outcomes.comparison(own, measure, tables)
            for pair in tables.contrasts * (column != "arm"):
                found.add(
                    arms.difference(
                        tables.keyed(f"{key}.within.{name}", pair),
                        f"{measure.title}, {name}",
                        Role.EXPLORATORY,
                        pair,
                    )
                )
        result = Result(
            key, measure.title, Role.DESCRIPTIVE, reason="Nobody in the group has such an answer."
        )
        if group is not None and len(present := [each.name for each in means if each.n > 1]) > 1:
            differences = [{name: 1.0, present[0]: -1.0} for name in present[1:]]
            tested = _between(people, group, present, measure, tables).joint(
                key, f"{measure.title}, by {column}", Role.EXPLORATORY, differences
            )
            result = replace(
                tested, reason=tested.reason or result.reason * any(not each.n for each in means)
            )
            for pair in tables.contrasts * (column != "arm"):
                found.add(
                    _interaction(
                        tables.keyed(f"{key}.interaction", pair), people, group, measure, pair, tables
                    )
                )
        found.add(replace(result, groups=tuple(means)))


def _interaction(
    key: str, people: pd.DataFrame, group: pd.Series, measure: Measure, pair: Pair, tables: Tables
) -> Result:
    """Whether the arms' difference varies among the groups that have two people in each arm."""
    sizes = pd.crosstab(group, people.arm.where(people[measure.name].notna())).reindex(
        columns=list(pair), fill_value=0
    )
    names = list(sizes.index[sizes.min(axis=1) > 1])
    if len(names) < 2:
        reason = "Fewer than two groups have two people in each arm."
        return Result(
            key, measure.title, Role.EXPLORATORY, test="Wald", statistics={"F": float("nan")}, reason=reason
        )
    gaps = [_gap_between(name, names[0], pair) for name in names[1:]]
    return _cells(people, group, names, measure, tables).joint(
        key, f"{measure.title}, arm × group", Role.EXPLORATORY, gaps
    )
