"""The whole analysis, in order."""

from dataclasses import dataclass

from axle_desktop.analysis import (
    agreement,
    choices,
    cost,
    items,
    models,
    modes,
    narratives,
    outcomes,
    plurality,
    recruitment,
    sample,
    selection,
    sensitivity,
    sites,
    subgroups,
    summaries,
)
from axle_desktop.analysis.findings import Findings, Role
from axle_desktop.analysis.tables import Tables
from axle_desktop.progress import Progress, silent

WITH_EXCLUDED = "with_excluded."
"""The prefix of the rank tests and of entropy when the excluded sessions are put back."""

_STEPS = (
    sample.add,
    summaries.add,
    outcomes.add,
    choices.add,
    models.add,
    subgroups.add_strata,
    plurality.add,
    agreement.add,
    items.add,
    cost.add,
    narratives.add,
    modes.add,
    recruitment.add,
)


@dataclass(frozen=True)
class Analysis:
    everyone: Tables
    tables: Tables
    """Without the sessions that an analyst or the plan excludes."""
    found: Findings
    by: tuple[str, ...] = ()
    """The columns that results are divided by: the one asked for, and any that the arm is confounded with."""


def analyse(everyone: Tables, progress: Progress = silent, by: str | None = None) -> Analysis:
    tables, found = everyone.included(), Findings()
    if by:
        selection.groups(selection.variable(tables, by))  # A wrong column is refused before the long work.
    for done, step in enumerate(_STEPS):
        progress("Computing results", done, len(_STEPS))
        step(found, tables)
    divisible = selection.offered(tables)
    columns = tuple(
        dict.fromkeys(
            [*filter(None, [by]), *(each for each in recruitment.confounded(found) if each in divisible)]
        )
    )
    for column in columns:
        subgroups.add_by(found, tables, column)
    found.adjust(tables.plan.correction)
    sample.add_flow(found, everyone, tables)
    sites.add(found, everyone)
    sensitivity.add(found, everyone, tables)
    if tables is not everyone:
        again = Findings()
        for measure in (each for each in outcomes.outcomes(everyone) if each.numeric):
            for result in outcomes.by_participant(measure, everyone):
                again.add(result)
        plurality.add(again, everyone)
        found.include(again, WITH_EXCLUDED, Role.SENSITIVITY)
    return Analysis(everyone, tables, found, columns)
