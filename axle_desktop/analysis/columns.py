"""The columns of the tidy tables: their types, and their meanings for the data dictionary."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import pandas as pd


class Kind(StrEnum):
    TEXT = "text"
    WORDS = "participant's text"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"


_T, _W, _I, _N, _B = Kind
_DTYPES = {_T: "str", _W: "str", _I: "float", _N: "float", _B: "bool"}

_SESSION = {"session": (_T, "The session's id, which joins the tables.")}
_SCENARIO = {"scenario": (_T, "The scenario's id.")}
_CELL = {
    "arm": (_T, "elicitation or control, as allocated."),
    "stratum": (_T, "The recruitment stratum; empty if it is unknown."),
    **_SCENARIO,
}
_ITEM = {
    "item": (_T, "The item's id, with a suffix where one id has had several texts."),
    "item_id": (_T, "The item's id in the study folder."),
    "domain": (_T, "The item's domain."),
}

COLUMNS: dict[str, dict[str, tuple[Kind, str]]] = {
    "sessions": {
        **_SESSION,
        "name": (_T, "The session's short name in the report and the app."),
        **_CELL,
        "site": (_T, "Where the session was run."),
        "study_version": (_T, "The hash of the study version."),
        "app_version": (_T, "The version of axle; empty for an imported session."),
        "model": (_T, "The interviewing model's name."),
        "model_hash": (_T, "The SHA-256 that identifies the model's weights."),
        "imported": (_B, "The session was run with another tool."),
        "status": (_T, "complete, stopped, between sittings or open."),
        "stage": (_T, "The stage that the session reached."),
        "connection": (_T, "The disclosed connection to the topic; empty if declined or not reached."),
        "direct_experience": (_B, "The disclosed connection is direct experience."),
        "duration": (_W, "For how long the person has had that connection."),
        "description": (_W, "The person's description of that connection."),
        "answers": (_I, "Interview questions answered, not counting declined ones."),
        "follow_ups": (_I, "Interview questions after the opening one."),
        "scripted_turns": (_I, "Follow-up questions that were scripted, not worded by the model."),
        "narrative_draft": (_W, "The narrative as it was drafted."),
        "narrative_decision": (_T, "accepted, edited or rejected."),
        "narrative": (_W, "The narrative that the person stands by."),
        "narrative_words": (_I, "Words in that narrative."),
        "narrative_short": (_B, "The draft was recorded as short, since it is never padded."),
        "labelled": (_I, "Items given a harm label."),
        "declined_items": (_I, "Items declined."),
        "fast_items": (_I, "Items submitted faster than their rationale is plausibly typed."),
        "repetition": (_N, "The share of five-word runs that repeat one of the person's recent rationales."),
        "narrative_overlap": (
            _N,
            "The share of the narrative's content words in any rationale: a lexical proxy.",
        ),
        "sittings": (_I, "The number of sittings."),
        "session_seconds": (_N, "A complete session's time, over all its sittings."),
        "annotation_seconds": (_N, "The time on all items, once they are behind the person."),
        "reflection": (_W, "The reflection."),
        "reflection_basis": (_T, "others (shown other people's labels), own items, or unrecorded."),
        "quotable": (_B, "The person agreed to be quoted."),
        "harm_points": (_I, "Points on the harm scale of the session's study version."),
        "resonance_points": (_I, "Points on the resonance scale of the session's study version."),
        "live_narrative": (_B, "The study version highlights the narrative beside each item."),
        "host_flags": (_T, "The host's flags, separated by semicolons."),
        "deviations": (_T, "Departures from the protocol, separated by semicolons."),
        "concerns": (_T, "Quality flags, separated by semicolons. They exclude nobody."),
        "excluded": (_B, "An analyst excluded the session."),
        "exclusion_reason": (_T, "The analyst's reason."),
    },
    "annotations": {
        **_SESSION,
        **_CELL,
        **_ITEM,
        "position": (_I, "The item's place in the session, from 1."),
        "sitting": (_I, "The sitting, from 1."),
        "declined": (_B, "The item was declined."),
        "harm": (_I, "The harm label, from 1 (least); see the options table."),
        "target": (_T, "The target's id; see the options table."),
        "no_one": (_I, "1 if the target is the study's first, which is no one; otherwise 0."),
        "resonance": (_I, "Identity resonance, from 1 (least)."),
        "rationale": (_W, "The rationale; empty if it was declined."),
        "rationale_words": (_I, "Words in the rationale."),
        "item_seconds": (_N, "The time from first paint to submit."),
        "fast": (_B, "Submitted faster than the rationale is plausibly typed."),
        "shared": (_B, "The person agreed that others may be shown this rationale."),
        "panel_seconds": (_N, "How long the narrative panel was open; empty if there was none."),
        "panel_toggles": (_I, "How often the panel was opened or closed."),
        "highlighted": (_W, "The narrative's sentence that was highlighted beside the item."),
        "narrative_overlap": (_N, "The share of the narrative's content words in this rationale."),
    },
    "turns": {
        **_SESSION,
        "turn": (_I, "The turn's place in the interview, from 1."),
        "move": (_T, "The move that the question made."),
        "axis": (_T, "The axis that it raised."),
        "source": (_T, "model, retry, scripted or fixed."),
        "wait_seconds": (_N, "How long the person waited for it."),
        "question": (_W, "What the interviewer said, which may repeat the person's words."),
        "answer": (_W, "The answer; empty if it was declined, and after the closing line."),
    },
    "items": {**_ITEM, **_SCENARIO, "text": (_T, "The post.")},
    "demographics": {
        **_SESSION,
        "question": (_T, "The question's id."),
        "answer": (_W, "The answer."),
        "typed": (_B, "The answer was typed, not chosen from a list."),
    },
}


def frame(table: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """One of the tables, with the same columns and types however few its rows."""
    columns = COLUMNS[table]
    dtypes = {name: _DTYPES[kind] for name, (kind, _) in columns.items()}
    return pd.DataFrame(list(rows), columns=list(columns)).astype(dtypes)
