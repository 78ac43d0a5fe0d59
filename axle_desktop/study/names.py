"""The names that a study's ids must leave free, since events, exports and results use them."""

import re

ID = re.compile(r"\w[\w-]*")
"""The form of an arm's, form's or question's id, which is used in column names, keys and file names."""

_EVENTS = "kind at seconds item form panel_seconds panel_toggles highlighted plays revealed"
_EXPORTS = """
    session name arm stratum scenario site language date study_version app_version model model_hash imported
    status stage answers follow_ups scripted_turns narrative_draft narrative_decision narrative
    narrative_words
    narrative_short labelled declined_items fast_items repetition narrative_overlap sittings session_seconds
    annotation_seconds session_minutes overhead_minutes seconds_per_label reflection reflection_basis quotable
    live_narrative host_flags deviations concerns excluded exclusion_reason attention_checks attention_passed
    item_id domain position sitting declined item_seconds fast shared attention_check as_expected text
    participant_number date_doubtful excluded_by_plan block scenario_block
"""
COLUMNS = frozenset(f"{_EVENTS} {_EXPORTS}".split())
"""No question's column may have one of these names."""

RESULTS = frozenset(["U", "W", "H", "n", "p", "r", "unknown"])
"""No arm or stratum may have one of these ids: in results.json they stand where its id would."""

_STEMS = """
    agreement alpha annotations arms attention by cells coding confounding cost coverage dates domains entropy
    flow interaction interview live_narrative model participants quality reflections reliability screener
    sensitivity strata with_excluded
"""
RESULT_STEMS = frozenset(_STEMS.split())
"""The first words of the keys in results.json."""
