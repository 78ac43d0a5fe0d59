"""The contrasts between arms, between strata, and between arms within each stratum."""

from dataclasses import replace

from axle_desktop.analysis.contrasts import interaction, mann_whitney, observations, with_permutation
from axle_desktop.analysis.findings import Findings, Group, Role
from axle_desktop.analysis.tables import Tables

TITLES = {
    "resonance": "Identity resonance",
    "harm": "Harm rating",
    "rationale_words": "Rationale words",
    "annotation_seconds": "Seconds on all items",
    "session_minutes": "Session minutes (median)",
    "item_seconds": "Seconds per item",
}
PRIMARY = ("resonance", "harm", "rationale_words", "annotation_seconds", "session_minutes")
BY_ITEM = ("resonance", "harm", "rationale_words", "item_seconds")
RATINGS = ("resonance", "harm")
OTHER_STRATA = "other strata"


def add_primary(found: Findings, tables: Tables) -> None:
    for measure in PRIMARY:
        data = observations(tables.people, measure)
        key, median = f"arms.{measure}.participant", measure == "session_minutes"
        found.add(
            with_permutation(mann_whitney(key, TITLES[measure], data, role=Role.PRIMARY, median=median), data)
        )


def add_item_level(found: Findings, tables: Tables) -> None:
    for measure in BY_ITEM:
        found.add(mann_whitney(f"arms.{measure}.item", TITLES[measure], observations(tables.labels, measure)))


def add_strata(found: Findings, tables: Tables) -> None:
    """With more than two strata, the first, which has lived experience, is set against all the others."""
    strata = tables.names.strata
    if not strata:
        return
    pair = (strata[0], strata[1] if len(strata) == 2 else OTHER_STRATA)
    for measure in RATINGS:
        title, data = TITLES[measure], observations(tables.people, measure, "stratum")
        data["group"] = data.group.where(data.group == pair[0], pair[1])
        result = mann_whitney(f"strata.{measure}.participant", title, data, pair)
        pooled = [(name, data.value[data.stratum == name]) for name in strata if name not in pair]
        groups = (*result.groups, *(Group(name, len(values), values.mean()) for name, values in pooled))
        empty = " or ".join(name for name, values in pooled if values.empty)
        reason = f"{result.reason} There is no such data for {empty}.".strip() if empty else result.reason
        found.add(replace(result, groups=groups, reason=reason))
        found.add(interaction(f"interaction.{measure}", title, data, pair))
    for level, table in (("participant", tables.people), ("item", tables.labels)):
        for stratum in strata:
            for measure in RATINGS:
                data = observations(table[table.stratum == stratum], measure)
                found.add(
                    mann_whitney(f"cells.{stratum}.{measure}.{level}", f"{TITLES[measure]}, {stratum}", data)
                )
