"""The columns of the tidy tables: their types, and their meanings for the data dictionary."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from axle_desktop.study.kinds.base import CellType, Column

Columns = dict[str, tuple[CellType, str]]
"""By name, each column's type and meaning."""

_T, _W, _I, _N, _B = CellType
_DTYPES = {_T: "str", _W: "str", _I: "float", _N: "float", _B: "bool"}

_SESSION = {"session": (_T, "The session's id, which joins the tables.")}
_SCENARIO = {"scenario": (_T, "The scenario's id; empty in a study without scenarios.")}
_CELL = {
    "arm": (_T, "The id of the arm that the person was allocated to."),
    "stratum": (_T, "The recruitment stratum; empty if it is unknown."),
    **_SCENARIO,
}
_ITEM = {
    "item": (_T, "The item's id, with a suffix where one id has had several texts."),
    "item_id": (_T, "The item's id in the study folder."),
    "domain": (_T, "The item's domain."),
}

FIXED: dict[str, Columns] = {
    "sessions": {
        **_SESSION,
        "name": (_T, "The session's short name in the report and the app."),
        **_CELL,
        "site": (_T, "Where the session was run."),
        "language": (_T, "The code of the session's language."),
        "date": (_T, "The day on which it began, by the laptop's clock; empty if none was recorded."),
        "participant_number": (_T, "The number from the researcher's own list, if the host entered one."),
        "date_doubtful": (_B, "The laptop's clock was plainly wrong."),
        "study_version": (_T, "The hash of the study version."),
        "app_version": (_T, "The version of axle; empty for an imported session."),
        "model": (_T, "The interviewing model's name."),
        "model_hash": (_T, "The SHA-256 that identifies the model's weights."),
        "imported": (_B, "The session was run with another tool."),
        "status": (_T, "complete, stopped, between sittings or open."),
        "stage": (_T, "The stage that the session reached."),
        "consent_witnessed": (_B, "Consent was given aloud, before a witness."),
        "recording_consent": (_B, "The person agreed that recordings of their voice may be kept."),
        "input_mode": (
            _T,
            "typed, spoken or both, over its interview and items; empty if they had no words.",
        ),
        "speech_model": (_T, "The model that wrote down what the person said."),
        "answers": (_I, "Interview questions answered, not counting declined ones."),
        "follow_ups": (_I, "Interview questions after the opening one."),
        "scripted_turns": (_I, "Follow-up questions that were scripted, not worded by the model."),
        "narrative_draft": (_W, "The narrative as it was drafted."),
        "narrative_decision": (_T, "accepted, edited or rejected."),
        "narrative": (_W, "The narrative that the person stands by."),
        "narrative_words": (_I, "Words in that narrative."),
        "narrative_short": (_B, "The draft was recorded as short, since it is never padded."),
        "labelled": (_I, "Items answered, not counting attention checks."),
        "declined_items": (_I, "Items declined."),
        "fast_items": (_I, "Items submitted faster than their text is plausibly typed or spoken."),
        "attention_checks": (_I, "Attention checks met."),
        "attention_passed": (_I, "Attention checks answered as they asked."),
        "repetition": (_N, "The share of five-word runs that repeat the person's recent text on items."),
        "narrative_overlap": (
            _N,
            "The share of the narrative's content words in any item's text answer: a lexical proxy.",
        ),
        "sittings": (_I, "The number of sittings."),
        "session_seconds": (_N, "A complete session's time, over all its sittings."),
        "annotation_seconds": (
            _N,
            "The time on all items and attention checks, once they are behind the person.",
        ),
        "reflection": (_W, "The reflection."),
        "reflection_basis": (_T, "others (shown other people's labels), own items, or unrecorded."),
        "quotable": (_B, "The person agreed to be quoted."),
        "live_narrative": (_B, "The study version highlights the narrative beside each item."),
        "host_flags": (_T, "The host's flags, separated by semicolons."),
        "deviations": (_T, "Departures from the protocol, separated by semicolons."),
        "concerns": (_T, "Quality flags, separated by semicolons. They exclude nobody."),
        "excluded": (_B, "An analyst excluded the session."),
        "exclusion_reason": (_T, "The analyst's reason."),
        "excluded_by_plan": (_T, "The plan's rules that leave the session out, separated by semicolons."),
    },
    "annotations": {
        **_SESSION,
        **_CELL,
        **_ITEM,
        "position": (_I, "The item's place in the session, from 1."),
        "sitting": (_I, "The sitting, from 1."),
        "attention_check": (_B, "The item is an attention check, which never counts as a label."),
        "as_expected": (_I, "1 if the answer is the item's expected one, else 0; empty if it has none."),
        "declined": (_B, "The item was declined."),
        "input_mode": (_T, "How its text was given: typed, spoken or both; empty if it has none."),
        "item_seconds": (_N, "The time from first paint to submit."),
        "fast": (_B, "Submitted faster than its text is plausibly typed or spoken."),
        "shared": (_B, "The person agreed that others may be shown this answer."),
        "plays": (_I, "How often the item's sound was played from its start; empty if it has none."),
        "revealed": (_I, "1 if the person asked to see it, else 0; empty if it has no content warning."),
        "panel_seconds": (_N, "How long the narrative panel was open; empty if there was none."),
        "panel_toggles": (_I, "How often the panel was opened or closed."),
        "highlighted": (_W, "The narrative's sentence that was highlighted beside the item."),
        "narrative_overlap": (_N, "The share of the narrative's content words in this item's text answers."),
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
        "input_mode": (_T, "How the answer was given: typed, spoken or both."),
        "answer_seconds": (_N, "The time that the person took over the answer."),
    },
    "spoken": {
        **_SESSION,
        "passage": (_T, "Which answer it is: a question's id, with any turn or item after a colon."),
        "input_mode": (_T, "spoken, or both if the person also typed or corrected it."),
        "speech_model": (_T, "The model that wrote it down; empty if it was only recorded."),
        "speaking_seconds": (_N, "For how long the microphone was on."),
        "recordings": (_I, "How many recordings of it are kept."),
        "text": (_W, "The words that the person confirmed."),
        "transcript": (_W, "What a researcher has written down from the recordings, if one has."),
    },
    "items": {
        **_ITEM,
        **_SCENARIO,
        "text": (_T, "The item's text."),
        "context": (_T, "What was shown before it."),
        "image": (_T, "The name of its picture."),
        "sound": (_T, "The name of its sound."),
        "alt_text": (_T, "What the picture shows or the sound says."),
        "medium": (_T, "text, image or sound."),
        "correction": (_T, "What those who saw it were told at the end."),
        "attention_check": (_B, "The item is an attention check."),
        "expected": (_T, "The right answer, as question=answer."),
    },
    "demographics": {
        **_SESSION,
        "question": (_T, "The question's id."),
        "answer": (_W, "The answer."),
        "typed": (_B, "The answer was typed, not chosen from a list."),
    },
}
"""By table, the columns that every study has."""

_OWN_COLUMNS_AFTER = {"sessions": "stage", "annotations": "declined", "items": "expected"}


def of_table(table: str, own: Iterable[Column] = ()) -> Columns:
    """A table's fixed columns with the study's own. One whose type differs between versions holds text."""
    merged: Columns = {}
    for column in own:
        held, meaning = merged.get(column.name, (column.type, column.meaning))
        types = {held, column.type}
        widest = held if len(types) == 1 else _N if types == {_I, _N} else _W if _W in types else _T
        merged[column.name] = (widest, meaning)
    columns: Columns = {}
    for name, described in FIXED[table].items():
        columns[name] = described
        if name == _OWN_COLUMNS_AFTER.get(table):
            columns |= merged
    return columns


def frame(columns: Columns, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A table with the same columns and types however few its rows."""
    table = pd.DataFrame(list(rows), columns=list(columns), dtype=object)
    flags = {name: False for name, (held, _) in columns.items() if held is _B}
    return table.fillna(flags).astype({name: _DTYPES[held] for name, (held, _) in columns.items()})
