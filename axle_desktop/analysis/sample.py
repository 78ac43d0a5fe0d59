"""Who took part: the flow through the study, the design's cells, balance, the screener and demographics."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis.findings import MISSING, Findings
from axle_desktop.analysis.selection import RARER, SMALLEST_CATEGORY
from axle_desktop.analysis.tables import Tables
from axle_desktop.records.session import Status
from axle_desktop.study.kinds import Several
from axle_desktop.study.kinds.base import Level, Question
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.stages import ReflexivityStage, StepKind

UNKNOWN = "unknown"
_LOSSES = {"withdrawn": "withdrawn", Status.STOPPED: "stopped", Status.OPEN: "open"}
_LOSSES[Status.BETWEEN_SITTINGS] = "between_sittings"
LEFT_OUT = ("withdrawn", "excluded", "excluded_by_plan", "no_answer")
"""Each allocated person who isn't analysed is counted under the first of these that applies."""


def add_flow(found: Findings, everyone: Tables, tables: Tables) -> None:
    """Everybody who was allocated, where the unfinished were lost, and who is left out of the results."""
    sessions, arms = everyone.sessions, everyone.arms
    ends = Counter(zip(sessions.arm, sessions.status, sessions.stage, strict=True))
    ends.update((each.arm, "withdrawn", each.stage) for each in everyone.withdrawn if each.arm)
    for arm in arms:
        by_status: Counter[str] = Counter()
        for (own, status, _), count in ends.items():
            by_status[status] += count * (own == arm)
        mine = sessions[sessions.arm == arm]
        counts = {
            "allocated": by_status.total(),
            "imported": mine.imported.sum(),
            "complete": by_status[Status.COMPLETE],
            "excluded": mine.excluded.sum(),
            "excluded_by_plan": (~mine.excluded & mine.excluded_by_plan.notna()).sum(),
            "no_answer": (tables.sessions.arm == arm).sum() - (tables.participants.arm == arm).sum(),
        }
        for key, count in (counts | {key: by_status[status] for status, key in _LOSSES.items()}).items():
            found.note(f"flow.{key}.{arm}", count)
    found.note("flow.declined_consent", everyone.declined_consent)
    found.note("flow.withdrawn.unknown", sum(each.arm is None for each in everyone.withdrawn))
    design = everyone.study.design
    known = [*(step.id for arm in design.arms for step in design.steps(arm)), StepKind.DONE]
    stages = dict.fromkeys([*known, *sorted(stage for *_, stage in ends if stage), None])
    losses = [
        (str(status), str(stage or UNKNOWN), *by_arm)
        for status in _LOSSES
        for stage in stages
        if any(by_arm := [ends[arm, status, stage] for arm in arms])
    ]
    found.frames["losses"] = pd.DataFrame(losses, columns=["outcome", "stage", *map(_column, arms)])
    _add_unequal_loss(found, arms)


def _column(arm: str) -> str:
    return f"n_{arm}"


def _add_unequal_loss(found: Findings, arms: tuple[str, ...]) -> None:
    """Whether the arms differ in the share who aren't analysed: Fisher's test on each pair, by Bonferroni."""
    table = [
        (kept := found.value(f"participants.{arm}"), allocated - kept)
        for arm in arms
        if (allocated := found.value(f"flow.allocated.{arm}"))
    ]
    if ps := [stats.fisher_exact(pair).pvalue for pair in combinations(table, 2)]:
        found.note("flow.unequal_loss.p", min(1, min(ps) * len(ps)))


def add(found: Findings, tables: Tables) -> None:
    names, people, arms = tables.names, tables.participants, tables.arms
    for arm in arms:
        found.note(f"participants.{arm}", (people.arm == arm).sum())
        found.note(f"annotations.{arm}", (tables.labels.arm == arm).sum())
    cells = Counter(zip(people.scenario.fillna(""), people.stratum.fillna(UNKNOWN), people.arm, strict=True))
    strata = dict.fromkeys(
        [*names.strata, *([UNKNOWN] if people.stratum.isna().any() or not names.strata else [])]
    )
    found.frames["cells"] = pd.DataFrame(
        [
            (scenario, stratum, *(cells[scenario, stratum, arm] for arm in arms))
            for scenario in names.scenarios or [""]
            for stratum in strata
        ],
        columns=["scenario", "stratum", *map(_column, arms)],
    )
    if names.strata and (check := tables.measure(tables.plan.screener_check)):
        both = people.dropna(subset=["stratum", check.name])
        agree = (
            (both.stratum.isin(names.strata[:1]) == (both[check.name] > 0)).sum() if len(both) else MISSING
        )
        found.note("screener.agree", agree, "Nobody has both a stratum and the answer that it is checked by.")
        found.note("screener.n", len(both))
    if tables.has(ReflexivityStage):
        for basis in ("others", "own items", "unrecorded"):
            found.note(f"reflections.{basis.replace(' ', '_')}", (people.reflection_basis == basis).sum())
        found.note("reflections.none", people.reflection.isna().sum())
    answers = tables.demographics.merge(people[["session", "arm"]])
    asked = {each.id: each for each in tables.study.design.demographics}
    rows = [
        (name, *row)
        for name, own in answers.groupby("question")
        for row in _describe(own, asked.get(str(name)), arms)
    ]
    found.frames["demographics"] = pd.DataFrame(rows, columns=["question", "answer", *map(_column, arms)])
    found.frames["balance"] = _balance(tables)


def _balance(tables: Tables) -> pd.DataFrame:
    """Each arm's mean of what was settled before the arms part, and the widest gap in standard deviations."""
    people, names = tables.participants, tables.names
    columns: list[tuple[str, bool, pd.Series]] = []
    for title, column, values in (
        ("Scenario", "scenario", names.scenarios),
        ("Stratum", "stratum", names.strata),
    ):
        columns += [(f"{title} {each}", True, (people[column] == each).astype(float)) for each in values]
    for column in ("site", "language"):
        values = tuple(sorted(people[column].unique()))
        columns += [
            (f"{column.capitalize()}: {each}", True, (people[column] == each).astype(float))
            for each in values * (len(values) > 1)
        ]
    for measure in tables.baseline:
        answers = people[measure.name]
        if measure.numeric:
            columns.append((measure.title, measure.level is Level.BINARY, answers))
        elif measure.level is Level.NOMINAL:
            columns += [
                (
                    f"{measure.title}: {each.label}",
                    True,
                    (answers == each.value).astype(float).where(answers.notna()),
                )
                for each in measure.categories
            ]
    rows = []
    for title, share, answers in columns * (len(tables.arms) > 1 and not people.empty):
        by_arm = answers.groupby(people.arm)
        means, deviation = by_arm.mean().reindex(tables.arms), np.sqrt(by_arm.var().mean())
        gap = (means.max() - means.min()) / deviation if deviation > 0 and means.count() > 1 else MISSING
        rows.append((title, share, *means, *by_arm.count().reindex(tables.arms, fill_value=0), gap))
    each_arm = (f"{name}_{arm}" for name in ("mean", "n") for arm in tables.arms)
    return pd.DataFrame(rows, columns=["measure", "share", *each_arm, "gap"])


def _describe(
    answers: pd.DataFrame, question: Question | None, arms: tuple[str, ...]
) -> Iterator[tuple[object, ...]]:
    """One question's rows. A typed answer is a participant's own text, so it is counted and never shown."""

    def count(rows: pd.DataFrame) -> list[int]:
        return [(rows.arm == arm).sum() for arm in arms]

    labels = {str(each.value): each.label for each in question.categories} if question else {}
    pattern = r"-?[0-9.]+" if question and question.ordered else r"[0-9]{1,3}"
    numbers = pd.to_numeric(answers.answer.where(answers.answer.str.fullmatch(pattern)), errors="coerce")
    if numbers.count() > len(answers) / 2 and not answers.answer.isin(labels).any():
        yield ("answered with a number", *count(answers[numbers.notna()]))
        by_arm = [numbers[answers.arm == arm].dropna() for arm in arms]
        for name, share in (("lower quartile", 0.25), ("median", 0.5), ("upper quartile", 0.75)):
            yield (
                name,
                *(own.quantile(share) if len(own) >= SMALLEST_CATEGORY else MISSING for own in by_arm),
            )
        return
    chosen = answers[~answers.typed]
    if isinstance(question, Several):
        chosen = chosen.assign(answer=chosen.answer.str.split(SEPARATOR)).explode("answer")
    sizes = chosen.groupby("answer").size().sort_values(ascending=False, kind="stable")
    common = sizes.index[sizes >= SMALLEST_CATEGORY]
    for answer in dict.fromkeys([*(each for each in labels if each in common), *common]):
        yield (labels.get(answer, answer), *count(chosen[chosen.answer == answer]))
    for name, rows in (
        (RARER, chosen[~chosen.answer.isin(common)]),
        ("typed answers", answers[answers.typed]),
    ):
        if len(rows):
            yield (name, *count(rows))
