"""Before anyone is recruited: the power of a study's plan, and the plan printed for preregistration."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from axle_desktop import files
from axle_desktop.analysis import power
from axle_desktop.analysis.power import Assumptions
from axle_desktop.analysis.tables import Tables
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.report import charts, document, figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Chart
from axle_desktop.study import folder
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import MOST_SIMULATED, Correction
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import studies


@dataclass(frozen=True)
class Power:
    curves: pd.DataFrame
    """The power of each primary test (a column, by its title) at each number of participants."""
    answers: list[str]
    """A sentence on each test."""
    assumptions: str


def load(path: Path) -> Study:
    return folder.load(path)


def _without_data(study: Study) -> Tables:
    return tabulate(Dataset(study, {}, tuple))


def find_power(
    study: Study, assumed: Assumptions, participants: int | None = None, progress: Progress = silent
) -> Power:
    """`participants` defaults to the plan's sample size, if it has one."""
    tables = _without_data(study)
    if participants is None and 20 <= tables.plan.participants <= MOST_SIMULATED:
        participants = tables.plan.participants
    sizes = power.sizes_for(tables, assumed, participants)
    simulated = list(power.simulate(tables, assumed, sizes, progress=progress))
    titles = [f"{each.measure.title}, {phrases.against(each.pair, tables)}" for each in simulated]
    curves = power.curves(simulated, tables, sizes).set_axis(titles, axis=1).rename_axis("participants")
    answers = [_answer(titles[n], each, curves.iloc[:, n], participants) for n, each in enumerate(simulated)]
    correction = phrases.CORRECTIONS[tables.plan.correction if len(simulated) > 1 else Correction.NONE]
    unordered = any(not each.measure.numeric for each in simulated)
    assumptions = f.joined(
        f"From {power.STUDIES:,} simulated studies at each size, so each figure is good to about 3 points.",
        f"In each contrast the first arm leans higher by {assumed.effect:g} standard deviations between"
        " people.",
        f"In log odds, people vary by {assumed.person_sd:g} and items by {assumed.item_sd:g}; a question's"
        " answers are about equally common.",
        (
            f"The tests are two-sided at .05, {correction}, and simulated apart from each other."
            if len(simulated) > 1
            else "The test is two-sided at .05."
        ),
        "A choice among unordered options is taken as the share of one of them." * unordered,
        "Nobody drops out, and the plan's covariates explain nothing.",
    )
    return Power(curves, answers, assumptions)


def _answer(title: str, simulated: power.Simulated, curve: pd.Series, participants: int | None) -> str:
    measure, enough = simulated.measure, power.needed(curve)
    if measure.level is Level.ORDINAL:
        size = f" (about {f.number(simulated.difference)} points of the scale)"
    else:
        size = (
            ""
            if measure.level is Level.INTERVAL
            else f" (about {f.whole(100 * simulated.difference)} percentage points)"
        )
    at = (
        f"power is {f.percent(curve[participants])} with {participants:,} participants; "
        if participants in curve
        else ""
    )
    reach = (
        f"takes about {enough:,} participants"
        if enough
        else f"isn't reached by {curve.index[-1]:,} participants"
    )
    return f"{title}{size}: {at}{f.percent(power.WANTED)} power {reach}."


def picture(found: Power) -> bytes:
    """The curves, as a PNG file."""
    return charts.render(Chart("power", "", "", figures.power(found.curves, power.WANTED), 3.2), ["png"])[0]


def write_plan(study: Study, path: Path) -> None:
    """One page of HTML, under the hash that the study will have in a vault."""
    version = StudyVersion.of(studies.pinned(study))
    files.make_folder(path.parent)
    files.write_text(path, document.page(document.preregistration(_without_data(study), version), {}))
