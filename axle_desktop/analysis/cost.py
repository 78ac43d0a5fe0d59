"""What each arm costs in time: projected from medians, and measured where sessions ran to many items."""

import numpy as np
import pandas as pd

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import (
    head_counts,
    mann_whitney,
    observations,
    resampled_effects,
    with_permutation,
)
from axle_desktop.analysis.findings import MISSING, Findings, Role
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.study.stages import ItemsStage


def add(found: Findings, tables: Tables) -> None:
    times = [("session_minutes", tables.people)]
    if tables.has(ItemsStage):
        times += [("overhead_minutes", tables.people), ("item_seconds", tables.labels)]
    for measure, table in times:
        for arm in tables.arms:
            median = table[measure][table.arm == arm].median()
            found.note(f"cost.{measure}.{arm}", median, f"No session in the {arm} arm has that time.")
    if not tables.has(ItemsStage):
        return
    for pair in tables.contrasts:
        _add_break_even(found, tables, pair)
    if any(study.design.options.several_sittings for study in tables.versions.values()):
        _add_measured(found, tables)


def _add_break_even(found: Findings, tables: Tables, pair: Pair) -> None:
    """After how many items the first arm's quicker items would repay its greater overhead."""
    key, (first, second) = tables.keyed("cost", pair), pair

    def gap(measure: str) -> float:
        return found.value(f"cost.{measure}.{first}") - found.value(f"cost.{measure}.{second}")

    extra, saved = gap("overhead_minutes") * 60, -gap("item_seconds")
    one, other = (tables.names.arms[arm] for arm in pair)
    if np.isnan(extra + saved):
        reason = "It needs complete, timed sessions in both arms."
    elif saved <= 0:
        reason = f"Items were no quicker in {one} than in {other}, so on this data it never breaks even."
    else:
        reason = f"{one} had no more overhead than {other}." if extra <= 0 else ""
    found.note(f"{key}.break_even_items", MISSING if reason else extra / saved, reason)

    never, times = MISSING, observations(tables.labels[tables.labels.arm.isin(pair)], "item_seconds")
    if not reason and min(head_counts(times, pair).values()) >= resampling.FEWEST_TO_RESAMPLE:
        never = np.mean(resampled_effects(times, first, median=True)[1] >= 0)
    found.note(f"{key}.never_breaks_even", never, reason or resampling.TOO_FEW_TO_RESAMPLE)


def _add_measured(found: Findings, tables: Tables) -> None:
    """Each complete session's whole time, interview and rereading included, over its labels."""
    complete = tables.people[tables.people.seconds_per_label.notna()]
    data = observations(complete, "seconds_per_label")
    title = "Session seconds per item (median)"
    for pair in tables.contrasts:
        key = tables.keyed("cost.measured.seconds_per_item", pair)
        found.add(with_permutation(mann_whitney(key, title, data, pair, Role.SUPPORTING, median=True), data))
    for arm in tables.arms:
        own = complete[complete.arm == arm]
        for key, column in (("items", "labelled"), ("sittings", "sittings")):
            found.note(f"cost.measured.{key}.{arm}", own[column].median(), f"No {arm} session is complete.")
    found.frames["measured_cost"] = complete[["name", "arm", "sittings", "labelled", "seconds_per_label"]]
    by_sitting = tables.labels.groupby(["arm", "sitting"]).agg(
        participants=("session", "nunique"),
        labels=("session", "size"),
        item_seconds=("item_seconds", "median"),
        narrative_overlap=("narrative_overlap", "mean"),
    )
    means = tables.labels.groupby(["arm", "sitting"])[[each.name for each in tables.ratings]].mean()
    by_sitting = by_sitting.join(means.add_prefix("mean_")).reset_index()
    by_sitting = by_sitting.sort_values("arm", key=lambda arms: arms.map(tables.arms.index), kind="stable")
    found.frames["sittings"] = by_sitting.sort_values("sitting", kind="stable")


def projection(found: Findings, arms: tuple[str, ...], items: np.ndarray) -> pd.DataFrame:
    """Minutes per item in each arm, if the overhead were spread over that many items."""
    return pd.DataFrame(
        {
            arm: found.value(f"cost.overhead_minutes.{arm}") / items
            + found.value(f"cost.item_seconds.{arm}") / 60
            for arm in arms
        },
        index=items,
    )
