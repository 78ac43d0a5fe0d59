"""When and where each arm was recruited, and whether that is bound up with the arm."""

import numpy as np
import pandas as pd

from axle_desktop.analysis import dates, resampling
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.tables import Tables

WARNING_LEVEL = 0.01
"""Stricter than the tests' level, since several factors are looked at."""
_SHUFFLES = 1_999


def factors(people: pd.DataFrame) -> dict[str, pd.Series]:
    """What an arm may be confounded with, by the name that `--by` takes. The period comes first."""
    unit, periods = dates.periods(people)
    return {
        unit: periods,
        "site": people.site,
        "language": people.language,
        "study_version": people.study_version,
    }


def add(found: Findings, tables: Tables) -> None:
    people = tables.participants
    named = factors(people)
    unit, periods = next(iter(named.items()))
    counts = pd.crosstab([people.scenario.fillna(""), periods.rename(unit)], people.arm)
    found.frames["recruitment"] = counts.reindex(columns=list(tables.arms), fill_value=0)
    found.note("dates.doubtful", people.date_doubtful.sum())
    found.note("dates.missing", people.date.isna().sum())
    rows = []
    for name, values in named.items():
        if values.nunique() > 1 and people.arm.nunique() > 1:
            known = people[values.notna()]
            p, alone = _association(known, values.dropna(), tables.arms)
            found.note(f"confounding.{name}.p", p)
            rows.append((name, values.nunique(), alone, p, p < WARNING_LEVEL))
    found.frames["confounding"] = pd.DataFrame(rows, columns=["factor", "values", "alone", "p", "confounded"])


def confounded(found: Findings) -> list[str]:
    frame = found.frames["confounding"]
    return list(frame.factor[frame.confounded.astype(bool)])


def _association(people: pd.DataFrame, values: pd.Series, arms: tuple[str, ...]) -> tuple[float, int]:
    """The shuffled p of χ² between arm and a factor within scenario, and the people in one-arm cells."""
    cell = people.groupby([people.scenario_block, values], sort=False).ngroup().to_numpy()
    tally = resampling.tally(cell, np.arange(len(cell)), (cell.max() + 1, len(cell)))
    arm = people.arm.map(arms.index).to_numpy(float)
    expected = [
        tally @ (people.arm == each).groupby(people.scenario_block).transform("mean").to_numpy(float)
        for each in arms
    ]

    def chi_squares(dealt: np.ndarray) -> np.ndarray:
        terms = (
            resampling.ratio((tally @ (dealt == n).astype(float) - e[:, None]) ** 2, e[:, None])
            for n, e in enumerate(expected)
        )
        return sum((np.nansum(each, axis=0) for each in terms), np.zeros(dealt.shape[1]))

    dealt = resampling.shuffles(arm, resampling.blocks(people, "scenario_block"), tally.shape[0], _SHUFFLES)
    null = np.hstack(list(map(chi_squares, dealt)))
    p = (1 + np.sum(null >= chi_squares(arm[:, None])[0] - 1e-9)) / (1 + len(null))
    return float(p), int((people.arm.groupby(cell).transform("nunique") == 1).sum())
