"""Every measure described in each arm, and the reliability of each score. Nothing is tested."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis.findings import LEVEL, MISSING, Estimate, Findings, Result, Role
from axle_desktop.analysis.instrument import Origin, turned
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.tables import Tables
from axle_desktop.study.kinds import Span
from axle_desktop.study.kinds.span import from_cell, marked_words
from axle_desktop.study.plan import Score
from axle_desktop.text import word_spans

_COLUMNS = ["measure", "arm", "n", "mean", "sd", "low", "high", "lower_quartile", "median", "upper_quartile"]


def add(found: Findings, tables: Tables) -> None:
    rows: list[tuple[Any, ...]] = []
    people = tables.participants
    for measure in tables.measures:
        arms = tables.arms_asked(measure)
        if measure.numeric:
            for arm in arms:
                rows.append(
                    (measure.name, arm, *_described(people[measure.name][people.arm == arm].dropna()))
                )
                for name, value in list(zip(_COLUMNS, rows[-1], strict=False))[2:7]:
                    found.note(
                        f"{measure.key}.summary.{name}.{arm}", value, "Too few people have such an answer."
                    )
        if measure.origin is Origin.ANSWER and measure.categories:
            answers = tables.rows(measure)
            counts = {arm: measure.chosen(answers[answers.arm == arm]).sum(axis=0) for arm in arms}
            found.frames[f"answers.{measure.name}"] = pd.DataFrame(
                counts, [each.value for each in measure.categories]
            )
            for arm in arms:
                found.note(f"{measure.key}.answers.{arm}", (answers.arm == arm).sum())
        if (
            measure.origin is Origin.ANSWER
            and isinstance(measure.question, Span)
            and measure.question.passage
        ):
            # The passage's words are those of the language that it was written in.
            people, marks = tables.sessions, tables.rows(measure)
            marks = marks[marks.session.isin(people.session[people.language == tables.study.design.language])]
            found.frames[f"words.{measure.name}"] = _marked(marks, measure.name, measure.question, arms)
        if isinstance(measure.derived, Score):
            found.add(_reliability(measure, measure.derived, tables))
    found.frames["summaries"] = pd.DataFrame(rows, columns=_COLUMNS)


def _described(values: pd.Series) -> tuple[float, ...]:
    """One value a person: their number, mean, standard deviation, the mean's interval, and the quartiles."""
    mean = values.mean()
    margin = stats.t.isf(LEVEL / 2, len(values) - 1) * values.sem() if values.nunique() > 1 else MISSING
    return len(values), mean, values.std(), mean - margin, mean + margin, *values.quantile([0.25, 0.5, 0.75])


def _marked(rows: pd.DataFrame, name: str, question: Span, arms: tuple[str, ...]) -> pd.DataFrame:
    """The share of each arm's answers that mark each word of the question's own passage."""
    text, shares = question.passage, {}
    words = [text[start:end] for start, end in word_spans(text)]
    for arm in arms:
        cells = rows[name][rows.arm == arm]
        marked = Counter(word for cell in cells for word in marked_words(text, from_cell(cell)))
        shares[arm] = [marked[word] / len(cells) if len(cells) else MISSING for word in range(len(words))]
    return pd.DataFrame(shares, index=words)


def cronbach(answers: np.ndarray) -> float:
    """α of a table with a row for each respondent and a column for each question."""
    count, total = answers.shape[1], answers.sum(axis=1).var(ddof=1)
    return (
        float(count / (count - 1) * (1 - answers.var(axis=0, ddof=1).sum() / total)) if total > 0 else MISSING
    )


def _reliability(measure: Measure, score: Score, tables: Tables) -> Result:
    """Cronbach's α with Feldt's interval, over those who answered every question.

    A score on the item form is judged on each person's means, so that the rows are independent.
    """
    assert measure.question
    rows = tables.rows(measure)
    table = (tables.annotations if measure.per_item else tables.sessions).loc[rows.index]
    answers = table[list(score.questions)].astype(float).dropna().groupby(table.session).mean()
    answers = answers.assign(**{name: turned(answers[name], measure.question) for name in score.reversed})
    people, count = answers.shape
    estimate, reason = (
        Estimate(),
        "Reliability needs three people who answered every question, not all alike.",
    )
    lowest = MISSING
    if people > 2 and not np.isnan(alpha := cronbach(answers.to_numpy())):
        high, low = 1 - (1 - alpha) * stats.f.ppf(
            [LEVEL / 2, 1 - LEVEL / 2], people - 1, (people - 1) * (count - 1)
        )
        estimate, total = Estimate(alpha, low, high), answers.sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            lowest = pd.Series([own.corr(total - own) for _, own in answers.items()]).min()
    statistics = {"n": people, "questions": count, "lowest_item_rest": lowest}
    return Result(
        f"reliability.{measure.name}",
        measure.title,
        Role.DESCRIPTIVE,
        statistics=statistics,
        effects={"alpha": estimate},
        reason=reason * bool(np.isnan(lowest)),
    )
