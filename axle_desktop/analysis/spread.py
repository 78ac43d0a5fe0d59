"""Who gave which harm label to which item, in the form that entropy and agreement both resample."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from axle_desktop.analysis import resampling
from axle_desktop.analysis.contrasts import head_counts
from axle_desktop.analysis.tables import ARMS, ELICITATION


class Spread:
    def __init__(self, labels: pd.DataFrame, points: int) -> None:
        labels = labels[labels.harm.between(1, points)]
        item, self.items = pd.factorize(labels["item"], sort=True)
        person, ids = pd.factorize(labels.session, sort=True)
        self.people = labels.drop_duplicates("session").sort_values("session")
        self.head_counts = head_counts(self.people, ARMS, "arm")
        self.elicited = (self.people.arm == ELICITATION).to_numpy()
        self.points = points
        self.cells = max(1, len(self.items) * points)
        cells = item * points + labels.harm.to_numpy(int) - 1
        self._tally = resampling.tally(cells, person, (len(self.items) * points, len(ids)))

    @property
    def arms(self) -> tuple[np.ndarray, np.ndarray]:
        """For each arm, a single column of weights that picks its people."""
        return self.elicited[:, None].astype(float), (~self.elicited)[:, None].astype(float)

    def counts(self, weights: np.ndarray) -> np.ndarray:
        """Labels by item × point × column of weights."""
        return (self._tally @ weights).reshape(len(self.items), self.points, weights.shape[1])

    def resamples(self) -> Iterator[list[np.ndarray]]:
        """Each arm's weights. Drawing within scenario leaves every item as many raters as it had."""
        for weights in resampling.resamples(resampling.blocks(self.people, "arm", "scenario"), self.cells):
            yield [weights * arm for arm in self.arms]

    @property
    def can_resample(self) -> bool:
        return min(self.head_counts.values()) >= resampling.FEWEST_TO_RESAMPLE
