"""Each primary result again, with other choices of who is in and what is allowed for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from axle_desktop.analysis import choices, outcomes, recruitment
from axle_desktop.analysis.contrasts import observations
from axle_desktop.analysis.findings import Findings, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.regression import Comparison
from axle_desktop.analysis.tables import Tables
from axle_desktop.records.session import Status

MOST_SITES = 30


@dataclass(frozen=True)
class Variant:
    id: str
    title: str
    people: pd.DataFrame
    also: tuple[str, ...] | None = ()
    """Further columns to allow for; `None` to allow for nothing at all."""


def _variants(found: Findings, everyone: Tables, tables: Tables) -> Iterator[Variant]:
    """All but the first two start from the people in the main analysis."""
    whole, people = everyone.participants, tables.participants
    yield Variant("everyone", "Everyone, with no exclusions", whole)
    yield Variant("plan", "The plan's exclusions only", whole[whole.excluded_by_plan.isna()])
    yield Variant("completers", "Completers only", people[people.status == Status.COMPLETE])
    yield Variant(
        "unflagged", "Flagged people out", people[people.concerns.isna() & people.deviations.isna()]
    )
    sites = people.site.value_counts().head(MOST_SITES)
    for site in sorted(sites.index) * (len(sites) > 1):
        yield Variant(f"without.{site}", f"Without {site}", people[people.site != site])
    factors = recruitment.factors(people)
    for name in recruitment.confounded(found):
        # Within scenario, since that is where the imbalance was found.
        cells = people.assign(**{"also": people.scenario.fillna("") + " " + factors[name]})
        yield Variant(f"allowing.{name}", f"Allowing also for {name.replace('_', ' ')}", cells, ("also",))
    yield Variant("unadjusted", "Allowing for nothing", people, None)


def add(found: Findings, everyone: Tables, tables: Tables) -> None:
    rows = []
    for variant in _variants(found, everyone, tables):
        for measure in tables.primary:
            for result in _results(variant, measure, everyone, tables):
                key = f"sensitivity.{variant.id}.{result.key}"
                found.add(replace(result, key=key, title=variant.title, role=Role.SENSITIVITY))
                rows.append((result.key, variant.id, key))
    found.frames["sensitivity"] = pd.DataFrame(rows, columns=["primary", "variant", "key"])


def _results(variant: Variant, measure: Measure, everyone: Tables, tables: Tables) -> Iterator[Result]:
    pairs = [pair for pair in outcomes.pairs_for(measure, tables) if pair in tables.contrasts]
    people = variant.people
    if measure.numeric:
        if variant.also is not None:
            arms = outcomes.comparison(people, measure, tables, *variant.also)
        elif outcomes.covariate_names(measure, tables):
            arms = Comparison(observations(people, measure.name), tables.arms, people[[]])
        else:
            return
        yield from (
            arms.difference(outcomes.sound_key(measure, pair, tables), "", Role.SENSITIVITY, pair)
            for pair in pairs
        )
    elif variant.also == ():
        rows = everyone.rows(measure)
        yield from (
            choices.permutation_test(rows[rows.session.isin(people.session)], measure, pair, tables)
            for pair in pairs
        )
