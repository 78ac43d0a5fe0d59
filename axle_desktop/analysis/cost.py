"""What elicitation costs in time: projected from medians, and measured where sessions ran to many items."""

import numpy as np
import pandas as pd

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts, mann_whitney, observations, resampled_effects
from axle_desktop.analysis.findings import MISSING, Findings
from axle_desktop.analysis.tables import ARMS, CONTROL, ELICITATION, Tables


def add(found: Findings, tables: Tables) -> None:
    for measure, table in (
        ("session_minutes", tables.people),
        ("overhead_minutes", tables.people),
        ("item_seconds", tables.labels),
    ):
        for arm in ARMS:
            median = table[measure][table.arm == arm].median()
            found.note(f"cost.{measure}.{arm}", median, f"No session in the {arm} arm has that time.")
    _add_break_even(found, tables)
    if any(study.design.options.several_sittings for study in tables.versions.values()):
        _add_measured(found, tables)


def _add_break_even(found: Findings, tables: Tables) -> None:
    def gap(measure: str) -> float:
        return found.value(f"cost.{measure}.{ELICITATION}") - found.value(f"cost.{measure}.{CONTROL}")

    extra, saved = gap("overhead_minutes") * 60, -gap("item_seconds")
    if np.isnan(extra + saved):
        reason = "It needs complete, timed sessions in both arms."
    elif saved <= 0:
        reason = "Items were no quicker after elicitation, so it never breaks even."
    else:
        reason = "Elicitation had no more overhead than the control arm." if extra <= 0 else ""
    found.note("cost.break_even_items", MISSING if reason else extra / saved, reason)

    never, times = MISSING, observations(tables.labels, "item_seconds")
    if not reason and min(head_counts(times, ARMS).values()) >= resampling.FEWEST_TO_RESAMPLE:
        never = np.mean(resampled_effects(times, ELICITATION, median=True)[1] >= 0)
    found.note("cost.never_breaks_even", never, reason or resampling.TOO_FEW_TO_RESAMPLE)


def _add_measured(found: Findings, tables: Tables) -> None:
    """Each complete session's whole time, interview and rereading included, over its labels."""
    complete = tables.people[tables.people.seconds_per_label.notna()]
    data = observations(complete, "seconds_per_label")
    found.add(
        mann_whitney("cost.measured.seconds_per_item", "Session seconds per item (median)", data, median=True)
    )
    for arm in ARMS:
        own = complete[complete.arm == arm]
        for key, column in (("items", "labelled"), ("sittings", "sittings")):
            found.note(f"cost.measured.{key}.{arm}", own[column].median(), f"No {arm} session is complete.")
    found.frames["measured_cost"] = complete[["name", "arm", "sittings", "labelled", "seconds_per_label"]]
    by_sitting = tables.labels.groupby(["arm", "sitting"]).agg(
        participants=("session", "nunique"),
        labels=("harm", "size"),
        item_seconds=("item_seconds", "median"),
        resonance=("resonance", "mean"),
        harm=("harm", "mean"),
        narrative_overlap=("narrative_overlap", "mean"),
    )
    found.frames["sittings"] = by_sitting.reset_index().sort_values(
        ["sitting", "arm"], ascending=[True, False]
    )


def projection(found: Findings, items: np.ndarray) -> pd.DataFrame:
    """Minutes per item in each arm, if the overhead were spread over that many items."""
    return pd.DataFrame(
        {
            arm: found.value(f"cost.overhead_minutes.{arm}") / items
            + found.value(f"cost.item_seconds.{arm}") / 60
            for arm in ARMS
        },
        index=items,
    )
