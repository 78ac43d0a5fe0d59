"""Krippendorff's α of each item question in each arm, with the distance that suits its level."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts
from axle_desktop.analysis.findings import MISSING, Estimate, Findings, Group, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.spread import Spread
from axle_desktop.analysis.tables import Tables
from axle_desktop.study.kinds import Span
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.kinds.span import from_cell, marked_words
from axle_desktop.study.languages.translating import in_language
from axle_desktop.text import word_spans

DISTANCES = {
    Level.ORDINAL: "ordinal",
    Level.NOMINAL: "nominal",
    Level.BINARY: "nominal",
    Level.INTERVAL: "interval",
    Level.SET: "options that differ",
    Level.SPAN: "word by word",
}
_UNDEFINED = "α needs two items with two labels each, not all the same; {} had none."


def alphas(sums: np.ndarray, selves: np.ndarray, level: Level) -> np.ndarray:
    """α for each column of `Spread.sums`. `selves` are the sums under squared weights.

    A person drawn twice would agree with themselves and inflate α, so only pairs of different people count.
    Every distance here is a squared length, so the sum over pairs follows from sums over labels.
    """
    points = level in (Level.INTERVAL, Level.SET)
    count, own = (each[:, 0] if points else each.sum(axis=1) for each in (sums, selves))
    scale = np.nan_to_num(resampling.ratio(count, count**2 - own))
    pairable = scale > 0
    sums, count = sums * pairable[:, None], count * pairable
    if points:
        firsts, squares = sums[:, 1:-1], sums[:, -1]
    elif level is Level.ORDINAL:
        margins = sums.sum(axis=0)
        midranks = margins.cumsum(axis=0) - margins / 2
        firsts, squares = (sums * midranks).sum(axis=1, keepdims=True), (sums * midranks**2).sum(axis=1)
    else:
        firsts, squares = sums, count
    observed = (scale * (count * squares - (firsts**2).sum(axis=1))).sum(axis=0) * (count.sum(axis=0) - 1)
    whole = count.sum(axis=0) * squares.sum(axis=0)
    expected = whole - (firsts.sum(axis=0) ** 2).sum(axis=0)
    defined = (expected > 1e-12 * whole) & (pairable.sum(axis=0) > 1)
    return 1 - resampling.ratio(observed, expected * defined)


def weighted(spread: Spread, weights: np.ndarray) -> np.ndarray:
    """α for each column of weights."""
    return alphas(spread.sums(weights), spread.sums(weights**2), spread.level)


def pooled_key(measure: Measure, tables: Tables) -> str:
    return "alpha.pooled" if measure == tables.main else f"agreement.{measure.name}"


def scenario_key(scenario: str) -> str:
    return f"alpha.{'scenario.' * (scenario == 'pooled')}{scenario}"


def add(found: Findings, tables: Tables) -> None:
    labels = tables.labels
    for measure in tables.item_answers:
        parts = [(pooled_key(measure, tables), measure.title, labels)]
        for scenario in tables.names.scenarios * (measure == tables.main):
            parts.append(
                (
                    scenario_key(scenario),
                    f"{measure.title}, scenario {scenario}",
                    labels[labels.scenario == scenario],
                )
            )
        for key, title, part in parts:
            for result in _results(key, title, part[part[measure.name].notna()], measure, tables):
                found.add(result)


def _results(
    key: str, title: str, labels: pd.DataFrame, measure: Measure, tables: Tables
) -> Iterator[Result]:
    groups = {
        arm: Group(arm, people, _alpha(labels[labels.arm == arm], measure, arm, tables))
        for arm, people in head_counts(labels, tables.arms_asked(measure), "arm").items()
    }

    def undefined(*arms: str) -> str:
        lacking = " and ".join(arm for arm in arms if np.isnan(groups[arm].value))
        return _UNDEFINED.format(lacking) if lacking else ""

    yield Result(key, title, Role.DESCRIPTIVE, tuple(groups.values()), reason=undefined(*groups))
    for pair in (
        pair for pair in tables.contrasts if {*pair} <= {*groups} and measure.level is not Level.SPAN
    ):
        spread, both = Spread(labels, measure, pair), tuple(groups[arm] for arm in pair)
        difference, reason = Estimate(both[0].value - both[1].value), undefined(*pair)
        if not reason and spread.can_resample:
            draws = [weighted(spread, ours) - weighted(spread, theirs) for ours, theirs in spread.resamples()]
            difference = resampling.interval(difference.value, np.hstack(draws), centred=True)
        elif not reason:
            reason = resampling.TOO_FEW_TO_RESAMPLE
        yield Result(
            tables.keyed(key, pair),
            title,
            Role.DESCRIPTIVE,
            both,
            effects={"difference": difference},
            reason=reason,
        )


def _alpha(labels: pd.DataFrame, measure: Measure, arm: str, tables: Tables) -> float:
    if labels.empty:
        return MISSING
    if isinstance(measure.question, Span):
        counts = _word_counts(labels, measure.name, measure.question, tables)[..., None]
        return float(alphas(counts, counts, Level.BINARY)[0])
    spread = Spread(labels, measure, (arm,))
    return float(weighted(spread, spread.arms[0])[0])


def _word_counts(labels: pd.DataFrame, name: str, question: Span, tables: Tables) -> np.ndarray:
    """By item, language and word: how many people marked it, and how many marked only other words."""
    rows = []
    languages = labels.session.map(tables.sessions.set_index("session").language)
    for (item, code), cells in labels.groupby(["item", languages], sort=False)[name]:
        original, study = tables.originals[item]
        seen = in_language(study, code)
        asked = seen.design.item_questions().get(question.id)
        text = (asked if isinstance(asked, Span) else question).text_to_mark(seen.item(original.id).text)
        marked = Counter[int]()
        for cell, people in cells.value_counts().items():
            marked.update(dict.fromkeys(marked_words(text, from_cell(cell)), people))
        rows += [(marked[word], len(cells) - marked[word]) for word in range(len(word_spans(text)))]
    return np.array(rows, float)
