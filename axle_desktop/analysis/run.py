"""The whole analysis, in order."""

from dataclasses import dataclass

from axle_desktop.analysis import (
    agreement,
    cost,
    groups,
    items,
    narratives,
    plurality,
    sample,
    sites,
    targets,
)
from axle_desktop.analysis.findings import Findings, Role
from axle_desktop.analysis.tables import Tables
from axle_desktop.progress import Progress, silent

WITH_EXCLUDED = "with_excluded."
"""The prefix of the main results when the excluded sessions are put back."""

_STEPS = (
    sample.add,
    groups.add_primary,
    groups.add_item_level,
    groups.add_strata,
    plurality.add,
    agreement.add,
    targets.add,
    items.add,
    cost.add,
    narratives.add,
)


@dataclass(frozen=True)
class Analysis:
    everyone: Tables
    tables: Tables
    """Without the sessions that an analyst excluded."""
    found: Findings


def analyse(everyone: Tables, progress: Progress = silent) -> Analysis:
    tables, found = everyone.included(), Findings()
    for done, step in enumerate(_STEPS):
        progress("Computing results", done, len(_STEPS))
        step(found, tables)
    found.adjust()
    sample.add_flow(found, everyone)
    sites.add(found, everyone)
    if everyone.sessions.excluded.any():
        again = Findings()
        groups.add_primary(again, everyone)
        plurality.add(again, everyone)
        found.include(again, WITH_EXCLUDED, Role.SENSITIVITY)
    return Analysis(everyone, tables, found)
