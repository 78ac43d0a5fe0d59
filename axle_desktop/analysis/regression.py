"""The sound comparison: least squares on one value a person, allowing for the design and covariates.

Errors are HC2 with Bell and McCaffrey's degrees of freedom. With no covariate this is all but Welch's test.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from axle_desktop.analysis.contrasts import ALL_THE_SAME, head_counts, too_few
from axle_desktop.analysis.findings import LEVEL, MISSING, Estimate, Group, Result, Role

CONFOUNDED = "The groups can't be told apart from what the comparison allows for."
NO_ERROR = "No value varies within its group, so there is no error to test by."
_TINY = 1e-9


def numbered(covariates: pd.DataFrame) -> np.ndarray:
    """Covariates as centred columns. A missing value gets a column of its own, so that nobody is dropped."""
    columns = [np.empty((len(covariates), 0))]
    for _, values in covariates.items():
        if pd.api.types.is_float_dtype(values):
            columns += [values.fillna(values.mean()).fillna(0).to_numpy(), values.isna().to_numpy(float)]
        else:
            codes, levels = pd.factorize(values, use_na_sentinel=False)
            columns.append((codes[:, None] == np.arange(1, len(levels))).astype(float))
    matrix = np.column_stack(columns)
    if not len(matrix):
        return matrix
    matrix = matrix[:, np.ptp(matrix, axis=0) > 0]
    return (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)


@dataclass(frozen=True)
class Contrasted:
    """A contrast's estimate and standard error for each column of outcomes."""

    value: np.ndarray
    error: np.ndarray
    dof: float

    @property
    def p(self) -> np.ndarray:
        t = self.value / np.where(self.error > 0, self.error, np.nan)
        return 2 * stats.t.sf(np.abs(t), self.dof)

    @property
    def margin(self) -> np.ndarray:
        """Half the width of the 95% interval."""
        return stats.t.isf(LEVEL / 2, self.dof) * self.error


class Regression:
    """A design, on which any number of outcomes can be tested."""

    def __init__(self, members: np.ndarray, covariates: np.ndarray) -> None:
        """`members` has a row for each person and a 0-or-1 column for each group."""
        left, sizes, right = np.linalg.svd(np.hstack([members, covariates]), full_matrices=False)
        kept = sizes > _TINY * sizes[0]
        self._basis, self._sizes, self._right = left[:, kept], sizes[kept], right[kept]
        self._leverage = (self._basis**2).sum(axis=1)
        self._free = np.where(self._leverage < 1 - _TINY, 1 - self._leverage, np.inf)
        self.dof = len(members) - int(kept.sum())

    def weights(self, contrast: np.ndarray) -> np.ndarray | None:
        """Each person's weight in a contrast of the groups' adjusted means, or `None` if it is confounded."""
        wanted = np.pad(contrast, (0, self._right.shape[1] - len(contrast)))
        turned = self._right @ wanted
        return (
            self._basis @ (turned / self._sizes)
            if np.allclose(turned @ self._right, wanted, atol=1e-7)
            else None
        )

    def residuals(self, outcomes: np.ndarray) -> np.ndarray:
        residuals = outcomes - self._basis @ (self._basis.T @ outcomes)
        return np.where(np.abs(residuals) > _TINY * np.abs(outcomes).max(axis=0), residuals, 0)

    def contrast(self, weights: np.ndarray, outcomes: np.ndarray) -> Contrasted:
        scaled = weights**2 / self._free
        spread = (scaled**2 * (1 - 2 * self._leverage)).sum() + (
            ((self._basis.T * scaled) @ self._basis) ** 2
        ).sum()
        dof = (scaled @ (1 - self._leverage)) ** 2 / spread if spread > 0 else MISSING
        return Contrasted(weights @ outcomes, np.sqrt(scaled @ self.residuals(outcomes) ** 2), dof)

    def joint(self, weights: np.ndarray, outcome: np.ndarray) -> float:
        """Wald's F that every row's contrast is zero. Errors are HC3, as no degrees of freedom come off."""
        covariance = (weights * (self.residuals(outcome) / self._free) ** 2) @ weights.T
        if np.linalg.matrix_rank(covariance) < len(weights):
            return MISSING
        values = weights @ outcome
        return float(values @ np.linalg.solve(covariance, values) / len(weights))


class Comparison:
    """One measure in some groups. `data` has a row for each person, with `session`, `group` and `value`."""

    def __init__(self, data: pd.DataFrame, groups: Sequence[str], covariates: pd.DataFrame) -> None:
        data = data[data.group.isin(groups)]
        self._people = head_counts(data, tuple(groups))
        self._values = data.value.to_numpy(float)
        self._members = np.column_stack([(data.group == name).to_numpy(float) for name in groups])
        if len(data):
            self._regression = Regression(self._members, numbered(covariates.loc[data.index]))

    def _weights(self, contrast: dict[str, float]) -> np.ndarray | None:
        if not all(self._people[name] for name in contrast):
            return None
        return self._regression.weights(np.array([contrast.get(name, 0.0) for name in self._people]))

    def group(self, name: str) -> Group:
        """Its value is the mean that it would have with the whole sample's mix of covariates."""
        weights = self._weights({name: 1})
        return Group(name, self._people[name], MISSING if weights is None else float(weights @ self._values))

    def _obstacle(self, contrasts: Sequence[dict[str, float]]) -> str:
        if reason := too_few({name: self._people[name] for each in contrasts for name in each}):
            return reason
        if np.ptp(self._values) == 0:
            return ALL_THE_SAME
        if self._regression.dof < 1:
            return "There are too few participants for all that the comparison allows for."
        return CONFOUNDED if any(self._weights(each) is None for each in contrasts) else ""

    def test(self, key: str, title: str, role: Role, contrast: dict[str, float]) -> Result:
        """A weighted sum of adjusted means. `d` is it divided by `sd`, the deviation within the groups."""
        statistics = {"t": MISSING, "dof": MISSING, "se": MISSING, "sd": MISSING, "d": MISSING}
        estimate, p, reason = Estimate(), MISSING, self._obstacle([contrast])
        if not reason and (weights := self._weights(contrast)) is not None:
            found = self._regression.contrast(weights, self._values)
            value, error, margin = float(found.value), float(found.error), float(found.margin)
            estimate, reason = Estimate(value), NO_ERROR
            if error > _TINY * np.ptp(self._values):
                within = Regression(self._members, np.empty((len(weights), 0)))
                deviation = np.sqrt((within.residuals(self._values) ** 2).sum() / within.dof)
                statistics = {
                    "t": value / error,
                    "dof": found.dof,
                    "se": error,
                    "sd": deviation,
                    "d": value / deviation,
                }
                estimate, p, reason = Estimate(value, value - margin, value + margin), float(found.p), ""
        groups = tuple(map(self.group, contrast))
        reason = reason or CONFOUNDED * any(np.isnan(each.value) for each in groups)
        return Result(
            key, title, role, groups, "Regression", statistics, {"difference": estimate}, p, reason=reason
        )

    def difference(self, key: str, title: str, role: Role, pair: tuple[str, str]) -> Result:
        return self.test(key, title, role, {pair[0]: 1, pair[1]: -1})

    def joint(self, key: str, title: str, role: Role, contrasts: Sequence[dict[str, float]]) -> Result:
        """Whether any of the contrasts differs from zero."""
        statistic, p, reason = (
            MISSING,
            MISSING,
            self._obstacle(contrasts) if contrasts else "There is one group only.",
        )
        if not reason:
            weights = np.array([self._weights(each) for each in contrasts])
            statistic = self._regression.joint(weights, self._values)
            p = float(stats.f.sf(statistic, len(contrasts), self._regression.dof))
            reason = NO_ERROR * bool(np.isnan(p))
        return Result(key, title, role, test="Wald", statistics={"F": statistic}, p=p, reason=reason)
