"""The power of a study's primary tests, by simulating its own design and running the report's own test.

Behind each answer lies a leaning: the person's, plus the item's, plus logistic noise, as in the mixed model.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from axle_desktop.analysis import outcomes, resampling
from axle_desktop.analysis.findings import LEVEL, corrected
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.regression import Contrasted, Regression, numbered
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import EFFECT, MOST_SIMULATED, Change, Score

PERSON_SD, ITEM_SD = 1.62, 0.76
"""In log odds: those of the published study's main question."""
WANTED = 0.8
STUDIES = 1_000
LARGEST_EFFECT = 5
_MOST_ITEMS = 100
"""Further items hardly change a person's mean."""
_SIZES = (20, 30, 40, 60, 80, 100, 130, 160, 200, 250, 300, 400, 500, 650, 800, 1000, 1300, 1600, 2000)
_NOISE_SD = np.pi / np.sqrt(3)


@dataclass(frozen=True)
class Assumptions:
    effect: float = EFFECT
    """How much higher the first arm of each contrast leans, in standard deviations between people."""
    person_sd: float = PERSON_SD
    item_sd: float = ITEM_SD


@dataclass(frozen=True)
class Simulated:
    """One primary test over many made-up studies."""

    measure: Measure
    pair: Pair
    by_size: dict[int, Contrasted]
    """By the number of participants in all arms together."""
    difference: float
    """What the effect comes to in the outcome's own units."""


def tests_of(tables: Tables) -> list[tuple[Measure, Pair]]:
    if not tables.contrasts:
        raise BadInput("The study has one arm, so there is no contrast to find the power of. Add an arm.")
    tests = [
        (each, pair)
        for each in tables.primary
        for pair in outcomes.pairs_for(each, tables)
        if pair in tables.contrasts
    ]
    if not tests:
        raise BadInput(
            "The plan names no primary outcome that the contrasted arms share. Name one under Plan."
        )
    return tests


def sizes_for(tables: Tables, assumed: Assumptions, participants: int | None) -> list[int]:
    """Sample sizes for a curve that runs to about full power, with the one asked for among them."""
    if not 0 <= abs(assumed.effect) <= LARGEST_EFFECT:
        raise BadInput(
            f"Give an effect from 0 to {LARGEST_EFFECT}, in standard deviations. The published study's is"
            f" {EFFECT}."
        )
    if not (0 < assumed.person_sd <= 10 and 0 <= assumed.item_sd <= 10):
        raise BadInput("Give standard deviations of at most 10, and for people one above 0.")
    weights = [arm.weight for arm in tables.study.design.arms]
    fewest = int(np.ceil(3 * sum(weights) / min(weights)))
    if participants is not None and not fewest <= participants <= MOST_SIMULATED:
        raise BadInput(f"Give from {fewest} to {MOST_SIMULATED:,} participants, in all arms together.")
    answers = min(_dealt(tables) if each.per_item else 1 for each, _ in tests_of(tables))
    noise = 1 + 1.5 * (_NOISE_SD**2 + assumed.item_sd**2) / assumed.person_sd**2 / answers
    enough = (
        45 * noise * sum(weights) / min(weights) / max(assumed.effect**2, 1e-9) if assumed.effect else 400
    )
    sizes = [size for size in _SIZES if fewest <= size <= max(enough, 5 * fewest, 100)]
    return sorted({*sizes, *filter(None, [participants])})


def simulate(
    tables: Tables,
    assumed: Assumptions,
    sizes: list[int],
    studies: int = STUDIES,
    progress: Progress = silent,
) -> Iterator[Simulated]:
    """A smaller study is the beginning of a larger one, which keeps the curve smooth."""
    tests, design = tests_of(tables), tables.study.design
    people = _allocated(tables, max(sizes))
    for done, (measure, pair) in enumerate(tests):
        progress("Simulating studies", done, len(tests))
        rng = np.random.default_rng([resampling.SEED, done])
        shift = assumed.effect * assumed.person_sd * (people.arm == pair[0]).to_numpy(float)
        values, before = _values(measure, tables, assumed, people, shift, studies, rng)
        members = np.column_stack([people.arm == arm.id for arm in design.arms]).astype(float)
        contrast = np.array([(arm.id == pair[0]) - (arm.id == pair[1]) for arm in design.arms], float)
        by_size = {}
        for size in sizes:
            blocks = people[["scenario", "stratum"]].head(size)
            regression = Regression(members[:size], numbered(blocks))
            weights = regression.weights(contrast)
            if weights is not None and regression.dof > 1:
                own = values[:size] if before is None else _allowing(regression, values[:size], before[:size])
                by_size[size] = regression.contrast(weights, own)
        difference = by_size[max(by_size)].value.mean() if by_size else np.nan
        yield Simulated(measure, pair, by_size, float(difference))


def curves(simulated: list[Simulated], tables: Tables, sizes: list[int]) -> pd.DataFrame:
    """By sample size, the share of studies in which each test is clear after the plan's correction."""
    rows = {}
    for size in (size for size in sizes if all(size in each.by_size for each in simulated)):
        ps = np.nan_to_num(np.column_stack([each.by_size[size].p for each in simulated]), nan=1)
        rows[size] = (corrected(ps, tables.plan.correction) < LEVEL).mean(axis=0)
    return pd.DataFrame.from_dict(rows, orient="index")


def needed(curve: pd.Series) -> int | None:
    """The sample size, to the next ten, at which a curve first reaches the wanted power."""
    reached = curve.cummax()
    if reached.iloc[-1] < WANTED:
        return None
    upto = int((reached < WANTED).sum()) + 1
    return int(np.ceil(np.interp(WANTED, reached.iloc[:upto], reached.index[:upto]) / 10) * 10)


def _allocated(tables: Tables, count: int) -> pd.DataFrame:
    """Whole blocks of arms, in proportion to their weights, for each scenario and stratum in turn."""
    design = tables.study.design
    unit = np.gcd.reduce([arm.weight for arm in design.arms])
    turns = sorted(
        ((n + 0.5) / arm.weight, place, arm.id)
        for place, arm in enumerate(design.arms)
        for n in range(arm.weight // unit)
    )
    block, scenarios = np.arange(count) // len(turns), len(tables.study.scenario_ids)
    return pd.DataFrame(
        {
            "arm": np.resize([arm for *_, arm in turns], count),
            "scenario": block % scenarios,
            "stratum": block // scenarios % max(1, len(design.strata)),
        }
    )


def _dealt(tables: Tables, scenario: int = 0) -> int:
    pool = len(tables.study.pool(tables.study.scenario_ids[scenario]))
    return min(tables.study.design.labelling.per_person or pool, pool, _MOST_ITEMS)


def _values(
    measure: Measure,
    tables: Tables,
    assumed: Assumptions,
    people: pd.DataFrame,
    shift: np.ndarray,
    studies: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray | None]:
    """Values by person × study, and the answers before if the test allows for them."""
    leaning = assumed.person_sd * rng.standard_normal((len(people), studies))
    source = (
        tables.measure(measure.derived.after) or measure if isinstance(measure.derived, Change) else measure
    )
    questions = len(source.derived.questions) if isinstance(source.derived, Score) else 1
    points = len(source.question.categories) if isinstance(source.derived, Score) and source.question else 0
    points = points or {Level.ORDINAL: len(source.categories), Level.INTERVAL: 0}.get(source.level, 2)
    spread = NormalDist(
        0, np.hypot(np.hypot(assumed.person_sd, assumed.item_sd * measure.per_item), _NOISE_SD)
    )
    cuts = np.array([spread.inv_cdf(n / points) for n in range(1, points)])

    def answered(latent: np.ndarray) -> np.ndarray:
        noisy = (latent + rng.logistic(size=latent.shape) for _ in range(questions))
        return sum(
            np.searchsorted(cuts, each) if points else each / spread.stdev for each in noisy
        ) / np.float64(questions)  # type: ignore[return-value]

    if not measure.per_item:
        before = answered(leaning) if outcomes.baseline_of(measure, tables) else None
        return answered(leaning + shift[:, None]), before
    values = np.zeros_like(leaning)
    for scenario, name in enumerate(tables.study.scenario_ids):
        rows, pool, dealt = (
            np.flatnonzero(people.scenario == scenario),
            len(tables.study.pool(name)),
            _dealt(tables, scenario),
        )
        items = assumed.item_sd * rng.standard_normal((pool, studies))
        hands = np.array([rng.choice(pool, dealt, replace=False) for _ in rows], int).reshape(
            len(rows), dealt
        )
        for hand in hands.T:
            values[rows] += answered(leaning[rows] + shift[rows, None] + items[hand]) / dealt
    return values, None


def _allowing(regression: Regression, values: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The values less what the answer before predicts, by each study's own slope."""
    rest = regression.residuals(before)
    return values - before * np.nan_to_num(
        resampling.ratio((rest * values).sum(axis=0), (rest**2).sum(axis=0))
    )
