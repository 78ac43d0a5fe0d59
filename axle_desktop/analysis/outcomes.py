"""The arms compared on every measure that has a mean."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from axle_desktop.analysis import contrasts
from axle_desktop.analysis.contrasts import mann_whitney, observations, with_permutation
from axle_desktop.analysis.findings import Findings, Result, Role
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.regression import Comparison
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import Change

BY_MEDIAN = "session_minutes"


def baseline_of(measure: Measure, tables: Tables) -> str | None:
    """For a change, or the answer that it ends with: the answer before."""
    changes = (each.derived for each in tables.measures if isinstance(each.derived, Change))
    return next((each.before for each in changes if measure.name in (each.id, each.after)), None)


def covariate_names(measure: Measure, tables: Tables) -> list[str]:
    """What a comparison of arms allows for: the blocks, the plan's covariates, and any answer before."""
    design = ["scenario"] * bool(tables.names.scenarios) + ["stratum"] * bool(tables.names.strata)
    named = dict.fromkeys([*design, *tables.plan.covariates, baseline_of(measure, tables)])
    return [name for name in named if name and name in tables.people and name != measure.name]


def covariates(people: pd.DataFrame, measure: Measure, tables: Tables) -> pd.DataFrame:
    return people[covariate_names(measure, tables)]


def comparison(people: pd.DataFrame, measure: Measure, tables: Tables, *also: str) -> Comparison:
    """The arms among these rows of `tables.people`. `also` names further columns to allow for."""
    allowed = people[list(dict.fromkeys([*covariate_names(measure, tables), *also]))]
    return Comparison(observations(people, measure.name), tables.arms, allowed)


def outcomes(tables: Tables) -> list[Measure]:
    """What the arms are compared on, the primary first.

    An answer from before the arms part is no outcome, nor is one that a change stands for.
    """
    changes = [each.derived for each in tables.measures if isinstance(each.derived, Change)]
    ends = {name for each in changes for name in (each.before, each.after)}
    others = (
        each
        for each in tables.measures
        if each not in tables.baseline
        and each.name not in ends
        and not (each.counts_words and not each.per_item)
    )
    return list({each.name: each for each in (*tables.primary, *others)}.values())


def pairs_for(measure: Measure, tables: Tables) -> list[Pair]:
    """The plan's contrasts, and for a primary outcome every other pair, of the arms that are asked."""
    pairs = list(tables.contrasts)
    if measure in tables.primary:
        pairs += [
            pair for pair in combinations(tables.arms, 2) if pair not in pairs and pair[::-1] not in pairs
        ]
    asked = tables.arms_asked(measure)
    return [pair for pair in pairs if {*pair} <= {*asked}]


def role_of(measure: Measure, pair: Pair, tables: Tables) -> Role:
    if measure in tables.primary and pair in tables.contrasts:
        return Role.PRIMARY
    return Role.EXPLORATORY if measure.origin is Origin.OPTION else Role.SECONDARY


def sound_key(measure: Measure, pair: Pair, tables: Tables) -> str:
    """The key of the test that the report leads with."""
    return tables.keyed(f"{measure.key}.{'adjusted' if measure.numeric else 'permutation'}", pair)


def add(found: Findings, tables: Tables) -> None:
    for measure in (each for each in outcomes(tables) if each.numeric):
        arms, pairs = comparison(tables.participants, measure, tables), pairs_for(measure, tables)
        for pair in pairs:
            found.add(
                arms.difference(
                    sound_key(measure, pair, tables), measure.title, role_of(measure, pair, tables), pair
                )
            )
        if len(asked := tables.arms_asked(measure)) > 2 and measure in tables.primary:
            differences = [{arm: 1.0, asked[-1]: -1.0} for arm in asked[:-1]]
            found.add(arms.joint(f"{measure.key}.adjusted", measure.title, Role.SUPPORTING, differences))
        for result in (*by_participant(measure, tables), *_by_label(measure, tables)):
            found.add(result)


def by_participant(measure: Measure, tables: Tables) -> Iterator[Result]:
    """The unadjusted tests, on one value a person."""
    if measure.origin is Origin.OPTION and measure not in tables.primary:
        return
    key, data, median = (
        f"{measure.key}.participant",
        observations(tables.participants, measure.name),
        measure.name == BY_MEDIAN,
    )
    title = measure.title + " (median)" * median
    if len(tables.arms) != 2:
        yield contrasts.kruskal_wallis(key, title, data, tables.arms_asked(measure), median=median)
    for pair in pairs_for(measure, tables):
        if measure.level is Level.BINARY and not measure.per_item:
            yield contrasts.fisher(tables.keyed(key, pair), title, data, pair)
        else:
            result = mann_whitney(tables.keyed(key, pair), title, data, pair, Role.SUPPORTING, median=median)
            permuted = measure in tables.primary or len(tables.arms) == 2
            yield with_permutation(result, data) if permuted else result


def tested_by_label(measure: Measure) -> bool:
    return measure.per_item and measure.level is not Level.BINARY and measure.origin is not Origin.DERIVED


def _by_label(measure: Measure, tables: Tables) -> Iterator[Result]:
    for pair in tables.contrasts * tested_by_label(measure):
        if pair in pairs_for(measure, tables):
            data = observations(tables.labels, measure.name)
            yield mann_whitney(
                tables.keyed(f"{measure.key}.item", pair), measure.title, data, pair, Role.SUPPORTING
            )
