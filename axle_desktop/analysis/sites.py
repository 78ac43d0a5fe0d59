"""The measures of quality in sum, per site, model and study version, so that a bad laptop stands out."""

import pandas as pd

from axle_desktop.analysis.columns import FIXED
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.tables import Tables
from axle_desktop.records.session import Status
from axle_desktop.study.versions import short


def add(found: Findings, everyone: Tables) -> None:
    sessions = everyone.sessions[list(FIXED["sessions"])]
    waits = everyone.turns[everyone.turns.source != "fixed"].groupby("session").wait_seconds.median()
    sessions = sessions.join(waits, on="session").assign(
        complete=sessions.status == Status.COMPLETE.value,
        flagged=sessions.concerns.notna() | sessions.deviations.notna(),
        model=(sessions.model + " " + sessions.model_hash.map(short, na_action="ignore").astype("str"))
        .fillna(sessions.model)
        .fillna(sessions.imported.map({True: "not recorded", False: "none"}).astype("str")),
        version=sessions.study_version.map(short),
    )
    found.note("quality.flagged", sessions.flagged.sum())
    found.note("quality.deviations", sessions.deviations.count())
    if sessions.attention_checks.any():
        found.note("attention.checks", sessions.attention_checks.sum())
        found.note("attention.passed", sessions.attention_passed.sum())
        for arm in everyone.arms:
            own = sessions[sessions.arm == arm]
            found.note(f"attention.failed_people.{arm}", (own.attention_passed < own.attention_checks).sum())
    found.frames["flagged"] = sessions[sessions.flagged].sort_values("name")
    found.frames["quality"] = pd.concat([_summary(sessions, by) for by in ("site", "model", "version")])


def _summary(sessions: pd.DataFrame, by: str) -> pd.DataFrame:
    groups = sessions.groupby(by)
    sums = groups[
        [
            "labelled",
            "declined_items",
            "fast_items",
            "follow_ups",
            "scripted_turns",
            "attention_checks",
            "attention_passed",
        ]
    ].sum()
    summary = pd.DataFrame(
        {
            "by": by,
            "sessions": groups.size(),
            "complete": groups.complete.sum(),
            "flagged": groups.flagged.sum(),
            "deviations": groups.deviations.count(),
            "attention_passed": sums.attention_passed / sums.attention_checks,
            "repetition": groups.repetition.mean(),
            "fast_items": sums.fast_items / sums.labelled,
            "declined_items": sums.declined_items / (sums.labelled + sums.declined_items),
            "narrative_overlap": groups.narrative_overlap.mean(),
            "scripted_turns": sums.scripted_turns / sums.follow_ups,
            "wait_seconds": groups.wait_seconds.median(),
        }
    )
    return summary.rename_axis("name").reset_index()
