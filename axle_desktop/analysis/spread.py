"""Who gave which answer to which item, in the form that entropy and agreement both resample."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts
from axle_desktop.analysis.measures import Measure
from axle_desktop.study.kinds.base import Level


class Spread:
    """A sparse table of people by items, for some arms. Nobody need have seen every item."""

    def __init__(self, labels: pd.DataFrame, measure: Measure, arms: tuple[str, ...]) -> None:
        labels = labels[labels[measure.name].notna() & labels.arm.isin(arms)]
        item, self.items = pd.factorize(labels["item"])
        person, ids = pd.factorize(labels.session, sort=True)
        self.people = labels.drop_duplicates("session").sort_values("session")
        self.head_counts = head_counts(self.people, arms, "arm")
        self.level = measure.level
        self.arms = [(self.people.arm == arm).to_numpy(float)[:, None] for arm in arms]
        """For each arm, a single column of weights that picks its people."""
        terms = sparse.coo_array(_terms(labels, measure))
        self._width = terms.shape[1]
        self.cells = max(1, len(self.items) * self._width)
        places = (item[terms.row] * self._width + terms.col, person[terms.row])
        self._tally = sparse.csr_array((terms.data, places), shape=(len(self.items) * self._width, len(ids)))

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """By item × term × column of weights. For a scale or one choice, the terms count each answer."""
        return (self._tally @ weights).reshape(len(self.items), self._width, weights.shape[1])

    def resamples(self) -> Iterator[list[np.ndarray]]:
        """Each arm's weights. People are drawn within their arm and scenario."""
        within = resampling.blocks(self.people.assign(first=self.arms[0]), "first", "scenario_block")
        for weights in resampling.resamples(within, self.cells):
            yield [weights * arm for arm in self.arms]

    @property
    def can_resample(self) -> bool:
        return min(self.head_counts.values()) >= resampling.FEWEST_TO_RESAMPLE


def _terms(labels: pd.DataFrame, measure: Measure) -> np.ndarray:
    """A row for each label. For a number or several choices: 1, its coordinates and their sum of squares."""
    if measure.level is Level.INTERVAL:
        points = (labels[measure.name] - labels[measure.name].mean()).to_numpy(float)[:, None]
    elif measure.level is Level.SET:
        points = measure.chosen(labels)
    else:
        return measure.chosen(labels)
    return np.column_stack([np.ones(len(points)), points, (points**2).sum(axis=1)])
