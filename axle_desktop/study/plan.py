"""The analysis plan: which results are primary, settled before anyone is recruited."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from axle_desktop.study.terms import Chosen, Id, Line, Part, Reference, at_least

TIMES = {"annotation_seconds": "Seconds on all items", "session_minutes": "Session minutes"}
"""The outcomes that every study has, with their titles."""
SETTINGS = {"site": "Site", "language": "Language"}
"""The covariates that every study has, with their titles."""
MOST_PARTICIPANTS, MOST_SIMULATED = 100_000, 5_000
EFFECT = 0.43
"""The default effect for power, in standard deviations between people. It is the published study's."""


class Derived(Part):
    """A column that is worked out from answers."""

    id: Id
    """The column's name in exports and results."""
    title: Line = ""
    """Its name in reports."""

    @property
    def caption(self) -> str:
        return self.title or self.id.replace("_", " ").capitalize()


class Indicator(Derived):
    """A yes-or-no column that is worked out from an answer."""

    question: Reference = ""
    """A scale or choice question."""
    answers: tuple[Chosen, ...] = ()
    """The options' ids, or the scale's numbers, that count as yes."""


class Score(Derived):
    """The mean of several scale questions, for anyone who answered at least half of them."""

    questions: Annotated[tuple[Reference, ...], Field(max_length=200)] = ()
    """Two or more scales with the same points, all on the item form or none."""
    reversed: Annotated[tuple[Reference, ...], Field(max_length=200)] = ()
    """Those of the questions on which a high answer means less."""


class Change(Derived):
    """An answer or score after, less the same one before. Arms are compared allowing for the one before."""

    before: Reference = ""
    """A scale, number or score on an earlier form."""
    after: Reference = ""
    """The same, asked again on a later form."""


class Contrast(Part):
    first: Reference = ""
    """An arm. Differences are this arm's value less the other's."""
    second: Reference = ""
    """The arm that it is compared with."""


class Correction(StrEnum):
    HOLM = "holm"
    BONFERRONI = "bonferroni"
    NONE = "none"


class Rule(StrEnum):
    """A reason, settled beforehand, to leave a session out of the results."""

    UNFINISHED = "unfinished"
    FAILED_ATTENTION = "failed_attention"
    FAST = "fast"
    REPETITIVE = "repetitive"
    DECLINED = "declined"


class Plan(Part):
    outcomes: Annotated[tuple[Reference, ...], Field(max_length=50)] = ()
    """The primary outcomes. Everything else is reported as secondary or exploratory."""
    contrasts: Annotated[tuple[Contrast, ...], Field(max_length=15)] = ()
    """The primary contrasts. With none, every pair of arms is primary."""
    correction: Correction = Correction.HOLM
    """How the primary tests, one for each outcome and contrast, are corrected for their number."""
    covariates: Annotated[tuple[Reference, ...], Field(max_length=20)] = ()
    """What comparisons allow for, besides scenario and stratum: site, language, or an answer on a form."""
    exclude: tuple[Rule, ...] = ()
    """Who is left out of the results. The report also gives the primary results with them in."""
    participants: int = at_least(0, 0, MOST_PARTICIPANTS)
    """How many people the study means to analyse, in all arms together; 0 if that isn't settled."""
    main_question: Reference = ""
    """The item question whose spread and agreement lead the report. By default, the first."""
    indicators: Annotated[tuple[Indicator, ...], Field(max_length=50)] = ()
    """Yes-or-no columns that are worked out from answers, and can be outcomes."""
    scores: Annotated[tuple[Score, ...], Field(max_length=50)] = ()
    """Means of several scale questions, which can be outcomes. The report gives their reliability."""
    changes: Annotated[tuple[Change, ...], Field(max_length=50)] = ()
    """Differences between a questionnaire after and one before, which can be outcomes."""
    screener_check: Reference = ""
    """An indicator that should be yes exactly for people in the first stratum."""
    result_names: dict[str, Reference] = Field(default_factory=dict)
    """By question id: another beginning for its keys in results.json."""

    @property
    def derived(self) -> tuple[Derived, ...]:
        """In an order in which each can be worked out from the answers and those before it."""
        return (*self.indicators, *self.scores, *self.changes)
