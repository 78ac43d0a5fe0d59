"""The analysis plan: which results are primary, settled before anyone is recruited."""

from typing import Annotated

from pydantic import ConfigDict, Field

from axle_desktop.study.terms import Id, Line, Part, Reference

TIMES = {"annotation_seconds": "Seconds on all items", "session_minutes": "Session minutes (median)"}
"""The outcomes that every study has, with their titles."""


class Indicator(Part):
    """A yes-or-no column that is worked out from an answer."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Id
    """The column's name in exports and results."""
    title: Line = ""
    """Its name in reports."""
    question: Reference = ""
    """A scale or choice question."""
    answers: tuple[Line, ...] = ()
    """The options' ids, or the scale's numbers, that count as yes."""


class Contrast(Part):
    first: Reference = ""
    """An arm. Differences are this arm's value less the other's."""
    second: Reference = ""
    """The arm that it is compared with."""


class Plan(Part):
    outcomes: Annotated[tuple[Reference, ...], Field(max_length=50)] = ()
    """The primary outcomes. Everything else is reported as secondary."""
    contrasts: Annotated[tuple[Contrast, ...], Field(max_length=15)] = ()
    """The primary contrasts. With none, every pair of arms is primary."""
    main_question: Reference = ""
    """The item question whose spread and agreement lead the report. By default, the first."""
    indicators: Annotated[tuple[Indicator, ...], Field(max_length=50)] = ()
    """Yes-or-no columns that are worked out from answers, and can be outcomes."""
    screener_check: Reference = ""
    """An indicator that should be yes exactly for people in the first stratum."""
    result_names: dict[str, Reference] = Field(default_factory=dict)
    """By question id: another name for its keys in results.json."""
