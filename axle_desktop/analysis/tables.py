"""A study's data as tidy tables, in order of session id, and what the study says about them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import pandas as pd

from axle_desktop.analysis.columns import Columns
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.records.session import Tombstone
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import Change, Plan
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import ItemsStage, Stage

Pair = tuple[str, str]
"""Two groups. A difference is the first's value less the second's."""


@dataclass(frozen=True)
class Names:
    """What the study versions in use call things, in their own order."""

    study: str
    arms: Mapping[str, str]
    """Captions by id."""
    strata: tuple[str, ...]
    scenarios: tuple[str, ...]
    """Empty in a study without scenarios."""
    domains: tuple[str, ...]


@dataclass(frozen=True)
class Tables:
    sessions: pd.DataFrame
    annotations: pd.DataFrame
    turns: pd.DataFrame
    items: pd.DataFrame
    demographics: pd.DataFrame
    spoken: pd.DataFrame
    columns: Mapping[str, Columns]
    """By table, each column's type and meaning."""
    names: Names
    measures: tuple[Measure, ...]
    plan: Plan
    """That of the study's latest version."""
    study: Study
    """The most used version, or the latest if there are no sessions."""
    versions: Mapping[str, Study]
    """The versions that the sessions use, the most used first."""
    originals: Mapping[str, tuple[Item, Study]]
    """By its name in `items`: each item, and a version that has its picture or sound."""
    withdrawn: tuple[Tombstone, ...] = ()
    declined_consent: int = 0
    practice: bool = False
    part: tuple[str, ...] = ()
    """The conditions, as `column=value`, that chose these rows from all of the data."""

    def only(self, keep: pd.Series) -> Self:
        """The same tables for the sessions where `keep` is true."""
        if keep.all():
            return self
        sessions = self.sessions[keep]
        parts = {name: getattr(self, name) for name in ("annotations", "turns", "demographics", "spoken")}
        kept = {name: part[part.session.isin(sessions.session)] for name, part in parts.items()}
        return replace(self, sessions=sessions, **kept)

    def included(self) -> Self:
        """Without the sessions that an analyst or the plan's rules exclude."""
        return self.only(~self.sessions.excluded & self.sessions.excluded_by_plan.isna())

    def has(self, kind: type[Stage]) -> bool:
        """Whether any arm of any version in use has a stage of this kind."""
        return any(study.design.has(kind) for study in (self.study, *self.versions.values()))

    @property
    def arms(self) -> tuple[str, ...]:
        return tuple(self.names.arms)

    @property
    def contrasts(self) -> tuple[Pair, ...]:
        """The pairs of arms that the plan compares: every pair, if it names none."""
        named = [(each.first, each.second) for each in self.plan.contrasts]
        return tuple(pair for pair in named if {*pair} <= {*self.arms}) or tuple(combinations(self.arms, 2))

    @property
    def captions(self) -> pd.Series:
        """Each row of `items` in words: its text, or else what stands for its picture or sound."""
        items = self.items
        return items.text.fillna(items.alt_text).fillna(items.image).fillna(items.sound)

    def keyed(self, key: str, pair: Pair) -> str:
        """A contrast's key in `results.json`. It names the pair only where there is more than one."""
        return key if len(self.arms) <= 2 else f"{key}.{pair[0]}_vs_{pair[1]}"

    def measure(self, name: str) -> Measure | None:
        return next((each for each in self.measures if each.name == name), None)

    @property
    def primary(self) -> list[Measure]:
        """The plan's outcomes. A marked span is tested by the share of words that it marks."""
        named = filter(None, map(self.measure, self.plan.outcomes))
        tested = (self.parts(each)[0] if each.level is Level.SPAN else each for each in named)
        return list({each.name: each for each in tested}.values())

    def parts(self, whole: Measure) -> list[Measure]:
        """The further measures that a question brings, such as one for each of several choices."""
        return [
            each
            for each in self.measures
            if each.origin in (Origin.OPTION, Origin.COUNT)
            and (each.question, each.versions) == (whole.question, whole.versions)
        ]

    @property
    def item_answers(self) -> list[Measure]:
        """The item form's questions, other than text."""
        return [each for each in self.measures if each.per_item and each.origin is Origin.ANSWER]

    @property
    def ratings(self) -> list[Measure]:
        """The item form's questions that have a mean."""
        return [each for each in self.item_answers if each.numeric]

    @property
    def main(self) -> Measure | None:
        """The item question whose spread and agreement lead the report."""
        answers = self.item_answers
        return next(
            (each for each in answers if each.name == self.plan.main_question), next(iter(answers), None)
        )

    def arms_asked(self, measure: Measure) -> tuple[str, ...]:
        """The arms whose stages give this measure."""
        question, asked = measure.question, set()
        for design in (study.design for study in (self.study, *self.versions.values())):
            for arm in design.arms:
                forms = (step.form for step in design.steps(arm) if step.form)
                if measure.per_item or measure.column == "annotation_seconds":
                    asked |= {arm.id} if arm.has(ItemsStage) else set()
                elif not question or any(each.id == question.id for form in forms for each in form.questions):
                    asked.add(arm.id)
        return tuple(arm for arm in self.arms if arm in asked)

    @cached_property
    def baseline(self) -> list[Measure]:
        """The measures that everyone gives before the arms part."""
        asked = self.study.design.baseline_questions() - {*self.plan.outcomes}
        return [
            each
            for each in self.measures
            if each.question and each.question.id in asked and not isinstance(each.derived, Change)
        ]

    def rows(self, measure: Measure) -> pd.DataFrame:
        """The labels, or else the participants, that have a value of the measure."""
        table = self.labels if measure.per_item else self.participants
        return table[table[measure.name].notna()]

    def _scenario_block(self, table: pd.DataFrame) -> pd.Series:
        return table.scenario.map({name: n for n, name in enumerate(self.names.scenarios)}).fillna(0)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """The annotations that count, with a column for each measure: none declined, and no check."""
        given = self.annotations[~self.annotations.declined & ~self.annotations.attention_check]
        versions = given.session.map(self.sessions.set_index("session").study_version)
        own = {each.name: each.values(given, versions) for each in self.measures if each.per_item}
        return _with(given, own | {"scenario_block": self._scenario_block(given)})

    @cached_property
    def people(self) -> pd.DataFrame:
        """The sessions, with a column for each measure of a form or time, and the mean of each of the items'.

        `block` numbers the scenario × stratum within which a person was allocated.
        """
        sessions, strata, scenario = self.sessions, self.names.strata, self._scenario_block(self.sessions)
        stratum = sessions.stratum.map({name: n for n, name in enumerate(strata)}).fillna(len(strata))
        sessions = sessions.assign(
            session_minutes=sessions.session_seconds / 60,
            overhead_minutes=(sessions.session_seconds - sessions.annotation_seconds) / 60,
            seconds_per_label=sessions.session_seconds / sessions.labelled.where(sessions.labelled > 0),
            scenario_block=scenario,
            block=scenario * (len(strata) + 1) + stratum,
        )
        own = {
            each.name: each.values(sessions, sessions.study_version)
            for each in self.measures
            if not each.per_item
        }
        averaged = [each.name for each in self.measures if each.per_item and each.numeric]
        means = self.labels.groupby("session")[averaged].mean()
        return _with(
            sessions, own | {name: sessions.session.map(means[name]).astype(float) for name in averaged}
        )

    @cached_property
    def participants(self) -> pd.DataFrame:
        """The `people` with a label, a primary outcome or, in an arm without items, any answer."""
        people, designs = self.people, [each.design for each in self.versions.values()]
        labelling = {arm.id for design in designs for arm in design.arms if arm.has(ItemsStage)}
        asked = list({name for design in designs for name in design.form_questions()})
        answered = people[asked].notna().any(axis=1) | (people.answers > 0)
        primary = people[[each.name for each in self.primary if not each.per_item]].notna().any(axis=1)
        return people[(people.labelled > 0) | primary | (answered & ~people.arm.isin(labelling))]


def _with(table: pd.DataFrame, columns: dict[str, pd.Series]) -> pd.DataFrame:
    added = pd.DataFrame(columns, index=table.index)
    return pd.concat([table.drop(columns=list(columns), errors="ignore"), added], axis=1)
