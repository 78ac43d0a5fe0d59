"""Who took part: the flow through the study, the design's cells, the screener and demographics."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from axle_desktop.analysis.findings import MISSING, Findings
from axle_desktop.analysis.tables import ARMS, Tables
from axle_desktop.records.events import Stage
from axle_desktop.records.session import Status

UNKNOWN = "unknown"
SMALLEST_CATEGORY = 3
"""Rarer demographic answers are pooled, since a report is passed around."""
_LOSSES = {"withdrawn": "withdrawn", Status.STOPPED: "stopped", Status.OPEN: "open"}
_LOSSES[Status.BETWEEN_SITTINGS] = "between_sittings"


def add_flow(found: Findings, everyone: Tables) -> None:
    """Everybody who was allocated, and where those who didn't finish were lost."""
    sessions = everyone.sessions
    ends = Counter(zip(sessions.arm, sessions.status, sessions.stage, strict=True))
    ends.update((each.arm, "withdrawn", each.stage) for each in everyone.withdrawn if each.arm)
    for arm in ARMS:
        by_status: Counter[str] = Counter()
        for (own, status, _), count in ends.items():
            by_status[status] += count * (own == arm)
        found.note(f"flow.allocated.{arm}", by_status.total())
        found.note(f"flow.complete.{arm}", by_status[Status.COMPLETE])
        found.note(f"flow.excluded.{arm}", sessions.excluded[sessions.arm == arm].sum())
        for status, key in _LOSSES.items():
            found.note(f"flow.{key}.{arm}", by_status[status])
    found.note("flow.declined_consent", everyone.declined_consent)
    found.note("flow.withdrawn.unknown", sum(each.arm is None for each in everyone.withdrawn))
    losses = [
        (str(status), str(stage or UNKNOWN), *counts)
        for status in _LOSSES
        for stage in (*Stage, None)
        if any(counts := [ends[arm, status, stage] for arm in ARMS])
    ]
    found.frames["losses"] = pd.DataFrame(losses, columns=["outcome", "stage", *ARMS])


def add(found: Findings, tables: Tables) -> None:
    """A participant is somebody who labelled at least one item."""
    names, people = tables.names, tables.sessions[tables.sessions.labelled > 0]
    for arm in ARMS:
        found.note(f"participants.{arm}", (people.arm == arm).sum())
        found.note(f"annotations.{arm}", (tables.labels.arm == arm).sum())
    cells = Counter(zip(people.scenario, people.stratum.fillna(UNKNOWN), people.arm, strict=True))
    strata = dict.fromkeys([*names.strata, *([UNKNOWN] if people.stratum.isna().any() else [])])
    found.frames["cells"] = pd.DataFrame(
        [
            (scenario, stratum, *(cells[scenario, stratum, arm] for arm in ARMS))
            for scenario in names.scenarios
            for stratum in strata
        ],
        columns=["scenario", "stratum", *ARMS],
    )
    both = people.dropna(subset=["stratum", "connection"])
    agree = (both.stratum.isin(names.strata[:1]) == both.direct_experience).sum() if len(both) else MISSING
    found.note("screener.agree", agree, "Nobody has both a stratum and a disclosed connection.")
    found.note("screener.n", len(both))
    for basis in ("others", "own items", "unrecorded"):
        found.note(f"reflections.{basis.replace(' ', '_')}", (people.reflection_basis == basis).sum())
    found.note("reflections.none", people.reflection.isna().sum())
    answers = tables.demographics.merge(people[["session", "arm"]])
    rows = [(question, *row) for question, own in answers.groupby("question") for row in _describe(own)]
    found.frames["demographics"] = pd.DataFrame(rows, columns=["question", "answer", *ARMS])


def _describe(answers: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    """One question's rows. A typed answer is a participant's own text, so it is counted and never shown."""

    def count(rows: pd.DataFrame) -> list[int]:
        return [(rows.arm == arm).sum() for arm in ARMS]

    numbers = pd.to_numeric(answers.answer.where(answers.answer.str.fullmatch(r"[0-9]{1,3}")))
    if numbers.count() > len(answers) / 2:
        yield ("answered with a number", *count(answers[numbers.notna()]))
        by_arm = [numbers[answers.arm == arm].dropna() for arm in ARMS]
        for name, share in (("lower quartile", 0.25), ("median", 0.5), ("upper quartile", 0.75)):
            yield (
                name,
                *(own.quantile(share) if len(own) >= SMALLEST_CATEGORY else MISSING for own in by_arm),
            )
        return
    chosen = answers[~answers.typed]
    sizes = chosen.groupby("answer").size().sort_values(ascending=False, kind="stable")
    common = sizes.index[sizes >= SMALLEST_CATEGORY]
    for answer in common:
        yield (answer, *count(chosen[chosen.answer == answer]))
    for name, rows in (
        ("rarer answers", chosen[~chosen.answer.isin(common)]),
        ("typed answers", answers[answers.typed]),
    ):
        if len(rows):
            yield (name, *count(rows))
