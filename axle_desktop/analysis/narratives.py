"""The interviews and narratives, and what became of the narrative beside the items."""

import pandas as pd

from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.tables import Tables
from axle_desktop.study.stages import InterviewStage

_NO_INTERVIEWS = "Too few sessions have an interview and a narrative."
_NO_PANEL = "No item was shown beside a narrative."


def add(found: Findings, tables: Tables) -> None:
    designs = [study.design for study in (tables.study, *tables.versions.values())]
    if arms := {arm.id for design in designs for arm in design.arms if arm.has(InterviewStage)}:
        _add_interviews(found, tables.sessions[tables.sessions.arm.isin(arms)])
    if tables.sessions.live_narrative.any():
        live = tables.labels[
            tables.labels.session.isin(tables.sessions.session[tables.sessions.live_narrative])
        ]
        with_account = live.session[live.panel_seconds.notna() | live.highlighted.notna()]
        _add_live(found, live[live.session.isin(with_account)], [each.name for each in tables.ratings])


def _add_interviews(found: Findings, sessions: pd.DataFrame) -> None:
    interviewed = sessions[sessions.answers > 0]
    for key, column in (("turns", "answers"), ("narrative_words",) * 2, ("narrative_overlap",) * 2):
        found.note(f"interview.{key}.mean", interviewed[column].mean(), _NO_INTERVIEWS)
        found.note(f"interview.{key}.sd", interviewed[column].std(ddof=1), _NO_INTERVIEWS)
    found.note("interview.sessions", len(interviewed))
    found.note("interview.follow_ups", sessions.follow_ups.sum())
    found.note("interview.scripted", sessions.scripted_turns.sum())
    found.note("interview.narratives.short", sessions.narrative_short.sum())
    for decision in ("accepted", "edited", "rejected"):
        found.note(f"interview.narratives.{decision}", (sessions.narrative_decision == decision).sum())


def _add_live(found: Findings, labels: pd.DataFrame, ratings: list[str]) -> None:
    """Descriptive only: a sentence is highlighted because it matches the item, not by chance."""
    labels = labels.assign(**{"is shown": labels.highlighted.notna()})
    found.note("live_narrative.items", len(labels))
    found.note("live_narrative.highlighted", labels["is shown"].sum())
    found.note("live_narrative.share", labels["is shown"].mean(), _NO_PANEL)
    found.note(
        "live_narrative.sentences", labels.groupby("session").highlighted.nunique().median(), _NO_PANEL
    )
    summary = labels.groupby("is shown").agg(
        labels=("session", "size"),
        participants=("session", "nunique"),
        **{f"mean_{name}": (name, "mean") for name in ratings},
        narrative_overlap=("narrative_overlap", "mean"),
        panel_seconds=("panel_seconds", "median"),
    )
    summary = summary.reindex([True, False]).fillna({"labels": 0, "participants": 0})
    summary.index = pd.Index(["highlighted", "none"], name="shown")
    for shown, row in summary.iterrows():
        for measure in (*ratings, "narrative_overlap"):
            value = row[f"mean_{measure}" if measure in ratings else measure]
            found.note(f"live_narrative.{measure}.{shown}", value, "There is no such item with that answer.")
    found.frames["live_narrative"] = summary.reset_index()
