"""Seeded resampling of participants.

A resample is a column of weights, one a person, and columns come in batches of bounded size. A statistic is
then a sparse product, so time is linear in the data and memory is independent of the number of resamples.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from axle_desktop.analysis.findings import Estimate

SEED = 20_261
RESAMPLES = 2_000
PERMUTATIONS = 9_999
FEWEST_TO_TEST = 2
FEWEST_TO_RESAMPLE = 5
TOO_FEW_TO_RESAMPLE = f"An interval needs at least {FEWEST_TO_RESAMPLE} participants in each group."
_BATCH_CELLS = 1_000_000


def tally(cells: np.ndarray, people: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How many observations each person (a column) has in each cell (a row)."""
    return sparse.csr_array((np.ones(len(cells)), (cells, people)), shape=shape)


def blocks(people: pd.DataFrame, *by: str) -> list[np.ndarray]:
    """The positions of the people who share their values of `by`. Unknown is a value."""
    codes = people.groupby(list(by), dropna=False).ngroup().to_numpy()
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


def _batches(total: int, cells: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // cells)
    return (min(size, total - start) for start in range(0, total, size))


def resamples(within: list[np.ndarray], cells: int) -> Iterator[np.ndarray]:
    """How often each person is drawn, with replacement, from their own block."""
    rng, people = np.random.default_rng(SEED), sum(map(len, within))
    for size in _batches(RESAMPLES, max(cells, people)):
        drawn = np.vstack([rng.choice(block, (len(block), size)) for block in within])
        counts = np.bincount((drawn * size + np.arange(size)).ravel(), minlength=people * size)
        yield counts.reshape(people, size).astype(float)


def shuffles(member: np.ndarray, within: list[np.ndarray], cells: int, count: int) -> Iterator[np.ndarray]:
    """Group membership, as 0 or 1, dealt afresh within each block."""
    rng = np.random.default_rng(SEED)
    for size in _batches(count, max(cells, len(member))):
        dealt = np.empty((len(member), size))
        for block in within:
            dealt[block] = rng.permuted(np.tile(member[block].astype(float), (size, 1)), axis=1).T
        yield dealt


def unshuffled(member: np.ndarray, within: list[np.ndarray]) -> str:
    """Why shuffling would move nobody, if it wouldn't."""
    mixed = any(0 < member[block].sum() < len(block) for block in within)
    return "" if mixed else "No block of the design holds both arms, so none can be permuted."


def interval(value: float, draws: np.ndarray, *, centred: bool = False) -> Estimate:
    """The 95% percentile interval. `centred` takes out the bias that repeated people give the draws.

    There is none when most draws are undefined, or all are the same: that would claim a certainty.
    """
    draws = draws[~np.isnan(draws)]
    if np.isnan(value) or len(draws) < RESAMPLES / 2:
        return Estimate(value)
    low, high = np.quantile(draws, [0.025, 0.975]) + (value - draws.mean() if centred else 0)
    return Estimate(value, low, high) if high - low > 1e-9 else Estimate(value)


def permutation_p(observed: float, null: np.ndarray) -> float:
    """Two-sided, by distance from the null's own mean, which unequal groups move off zero."""
    values = np.append(null[~np.isnan(null)], observed)
    distances = np.abs(values - values.mean())
    return float(np.mean(distances >= distances[-1] - 1e-9))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """`top / bottom`, and missing where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def means(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean of each column of `counts`, which has a row for each of `values`."""
    return values @ counts / counts.sum(axis=0)


def medians(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """As `means`, for ascending `values`."""
    below = counts.cumsum(axis=0)
    half = below[-1] / 2
    return (values[(below >= half).argmax(axis=0)] + values[(below > half).argmax(axis=0)]) / 2
