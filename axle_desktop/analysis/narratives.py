"""The interviews and narratives of the elicitation arm, and what became of the narrative beside the items."""

import pandas as pd

from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.tables import ELICITATION, Tables

_NO_INTERVIEWS = "Too few sessions in the elicitation arm have an interview and a narrative."
_NO_PANEL = "No item was shown beside a narrative."


def add(found: Findings, tables: Tables) -> None:
    sessions = tables.sessions[tables.sessions.arm == ELICITATION]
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
    if sessions.live_narrative.any():
        live = sessions.session[sessions.live_narrative & sessions.narrative.notna()]
        _add_live(found, tables.labels[tables.labels.session.isin(live)])


def _add_live(found: Findings, labels: pd.DataFrame) -> None:
    """Descriptive only: a sentence is highlighted because it matches the item, not by chance."""
    labels = labels.assign(shown=labels.highlighted.notna())
    found.note("live_narrative.items", len(labels))
    found.note("live_narrative.highlighted", labels.shown.sum())
    found.note("live_narrative.share", labels.shown.mean(), _NO_PANEL)
    found.note(
        "live_narrative.sentences", labels.groupby("session").highlighted.nunique().median(), _NO_PANEL
    )
    summary = labels.groupby("shown").agg(
        labels=("session", "size"),
        participants=("session", "nunique"),
        resonance=("resonance", "mean"),
        harm=("harm", "mean"),
        narrative_overlap=("narrative_overlap", "mean"),
        panel_seconds=("panel_seconds", "median"),
    )
    summary = summary.reindex([True, False]).fillna({"labels": 0, "participants": 0})
    summary.index = pd.Index(["highlighted", "none"], name="shown")
    for shown, row in summary.iterrows():
        for measure in ("resonance", "harm", "narrative_overlap"):
            found.note(
                f"live_narrative.{measure}.{shown}", row[measure], "There is no such item with that answer."
            )
    found.frames["live_narrative"] = summary.reset_index()
