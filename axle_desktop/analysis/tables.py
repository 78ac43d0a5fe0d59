"""A study's data as tidy tables, in order of session id. `columns.py` says what each column holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from axle_desktop.records.session import Tombstone
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm

ARMS = (Arm.ELICITATION.value, Arm.CONTROL.value)
ELICITATION, CONTROL = ARMS
SCALES = ("harm", "resonance")


@dataclass(frozen=True)
class Names:
    """What the study versions in use call things, in their own order."""

    study: str
    strata: tuple[str, ...]
    scenarios: tuple[str, ...]
    domains: tuple[str, ...]
    scales: Mapping[str, tuple[str, ...]]
    """The labels of the harm and resonance scales in the most used version."""
    targets: Mapping[str, str]
    """Labels by id."""


@dataclass(frozen=True)
class Tables:
    sessions: pd.DataFrame
    annotations: pd.DataFrame
    turns: pd.DataFrame
    items: pd.DataFrame
    demographics: pd.DataFrame
    names: Names
    versions: Mapping[str, Study]
    """The versions that the sessions use, the most used first."""
    withdrawn: tuple[Tombstone, ...] = ()
    declined_consent: int = 0
    practice: bool = False

    def only(self, keep: pd.Series) -> Self:
        """The same tables for the sessions where `keep` is true."""
        sessions = self.sessions[keep]
        parts = {name: getattr(self, name) for name in ("annotations", "turns", "demographics")}
        kept = {name: part[part.session.isin(sessions.session)] for name, part in parts.items()}
        return replace(self, sessions=sessions, **kept)

    def where(self, **wanted: str | None) -> Self:
        """The sessions with these values, such as `site="North"`. `None` asks for any."""
        asked = {column: value for column, value in wanted.items() if value is not None}
        if not asked:
            return self
        keep = (self.sessions[list(asked)] == list(asked.values())).all(axis=1)
        # Too little is known of those who withdrew or declined to tell whether they belong.
        return replace(self.only(keep), withdrawn=(), declined_consent=0)

    def included(self) -> Self:
        return self.only(~self.sessions.excluded)

    def on_another_scale(self, scale: str) -> pd.Series:
        """The ids of sessions whose scale has another number of points, and so can't be pooled."""
        return self.sessions.session[self.sessions[f"{scale}_points"] != len(self.names.scales[scale])]

    @cached_property
    def labels(self) -> pd.DataFrame:
        """The annotations that statistics use: none that was declined, and no rating on another scale."""
        given = self.annotations[~self.annotations.declined]
        return given.assign(
            **{scale: given[scale].mask(given.session.isin(self.on_another_scale(scale))) for scale in SCALES}
        )

    @cached_property
    def people(self) -> pd.DataFrame:
        """The sessions, each with the means of its labels and its times in the units that results use."""
        measures = [*SCALES, "rationale_words", "item_seconds", "no_one"]
        sessions = self.sessions
        return sessions.join(self.labels.groupby("session")[measures].mean(), on="session").assign(
            session_minutes=sessions.session_seconds / 60,
            overhead_minutes=(sessions.session_seconds - sessions.annotation_seconds) / 60,
            seconds_per_label=sessions.session_seconds / sessions.labelled.where(sessions.labelled > 0),
        )
