"""Mixed models with crossed random intercepts for person and item.

Ordered and yes-or-no answers get a cumulative logit model by Laplace's approximation, with an exact gradient.
Numbers get a linear model by REML. No Python library fits the first with crossed effects.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse, special

MOST_LEVELS, MOST_CELLS = 1_000, 20_000_000
"""Of the smaller of the two factors, and of the table of one by the other."""
BOUNDARY = 1e-3
"""A standard deviation below this, relative to the residual's, is taken as zero."""
_LARGEST_ERROR = 25
_NOT_CONVERGED = "The model didn't converge."
_SEPARATED = "The model has no finite estimate, as happens when a group always gives the same answer."


class NoFit(Exception):
    """The message says why, in words for the report."""


@dataclass(frozen=True)
class Fit:
    parameters: np.ndarray
    """The thresholds (none in a linear model), the slopes, and the deviations of people and of items."""
    covariance: np.ndarray
    thresholds: int
    residual: float = 1.0
    """A linear model's residual standard deviation."""

    @property
    def slopes(self) -> slice:
        return slice(self.thresholds, -2)

    @property
    def deviations(self) -> np.ndarray:
        return np.abs(self.parameters[-2:])


class _Crossed:
    """Solves with H = I + A'WA, where A holds each observation's two scaled intercepts.

    H is diagonal within each factor, so the larger is eliminated and only the smaller needs a dense matrix.
    """

    def __init__(self, person: np.ndarray, item: np.ndarray) -> None:
        self.order = [0, 1] if person.max() >= item.max() else [1, 0]
        self.levels = [(person, item)[each] for each in self.order]
        self.sizes = [int(each.max()) + 1 for each in self.levels]
        if self.sizes[1] > MOST_LEVELS or self.sizes[0] * self.sizes[1] > MOST_CELLS:
            raise NoFit("There are too many people and items together for this model.")
        self.free = np.array([1 < each.max() + 1 < len(each) for each in (person, item)], float)
        """Whether each factor has a variance that the data could show."""

    def factor(self, weights: np.ndarray, deviations: np.ndarray) -> float:
        """Prepare for these weights. Returns the log of H's determinant."""
        self.scales = big, small = deviations[self.order]
        self._diagonal = 1 + big**2 * np.bincount(self.levels[0], weights)
        cross = sparse.csr_array((weights * big * small, tuple(self.levels)), shape=self.sizes)
        self._reduced = cross.copy()
        self._reduced.data /= np.repeat(self._diagonal, np.diff(cross.indptr))
        schur = (
            np.diag(1 + small**2 * np.bincount(self.levels[1], weights)) - (cross.T @ self._reduced).toarray()
        )
        self._cholesky = linalg.cho_factor(schur, check_finite=False)
        return float(np.log(self._diagonal).sum() + 2 * np.log(np.diag(self._cholesky[0])).sum())

    def split(self, effects: np.ndarray) -> list[np.ndarray]:
        """For each factor, every observation's effect."""
        return [effects[: self.sizes[0]][self.levels[0]], effects[self.sizes[0] :][self.levels[1]]]

    def spread(self, effects: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        """A times the effects."""
        return deviations[self.order] @ np.array(self.split(effects))

    def gather(self, values: np.ndarray) -> np.ndarray:
        """A' times the values."""
        return np.concatenate(
            [s * np.bincount(each, values) for s, each in zip(self.scales, self.levels, strict=True)]
        )

    def solve(self, right: np.ndarray) -> np.ndarray:
        big, small = right[: self.sizes[0]], right[self.sizes[0] :]
        solved = linalg.cho_solve(self._cholesky, small - big @ self._reduced, check_finite=False)
        return np.concatenate([big / self._diagonal - self._reduced @ solved, solved])

    def inverse_rows(self) -> np.ndarray:
        """For each factor and observation, the entry of H⁻¹a at the observation's level."""
        inverse = linalg.cho_solve(self._cholesky, np.eye(self.sizes[1]), check_finite=False)
        shared = (self._reduced @ inverse)[tuple(self.levels)]
        own = 1 / self._diagonal + np.bincount(self.levels[0], shared * self._reduced[tuple(self.levels)])
        big, small = self.scales
        return np.array(
            [
                big * own[self.levels[0]] - small * shared,
                small * np.diag(inverse)[self.levels[1]] - big * shared,
            ]
        )


class _Laplace:
    """The approximate log likelihood of a cumulative logit model. Each call starts from the last mode."""

    def __init__(self, answers: np.ndarray, design: np.ndarray, crossed: _Crossed) -> None:
        self._answers, self._design, self._crossed = answers, design, crossed
        self._cuts = int(answers.max())
        self._mode = np.zeros(sum(crossed.sizes))

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Its value and its gradient."""
        crossed, answers, deviations = self._crossed, self._answers, parameters[-2:]
        cuts = np.concatenate([[-np.inf], parameters[: self._cuts], [np.inf]])
        fixed = self._design @ parameters[self._cuts : -2]
        bounds = np.array([cuts[answers + 1], cuts[answers]]) - fixed
        value, below, log_determinant = self._find_mode(bounds, deviations)
        widths = np.maximum(np.diff(cuts), 1e-12)
        value += float(np.log(-np.expm1(-widths)) @ np.bincount(answers)) - log_determinant / 2

        density = below * (1 - below)
        bend, score, weights = density * (1 - 2 * below), below.sum(axis=0) - 1, density.sum(axis=0)
        rows = crossed.inverse_rows()
        leverage = crossed.scales @ rows
        pull = leverage * bend.sum(axis=0) / 2
        # The mode moves with the parameters, and the determinant with the mode.
        shift = crossed.solve(crossed.gather(pull))
        moved = crossed.spread(shift, deviations)
        total = score + pull - weights * moved
        narrowing = (np.exp(-widths) / -np.expm1(-widths))[answers]
        upper, lower = np.array([1 + narrowing, -narrowing]) - below - leverage * bend / 2 + moved * density
        by_cut = np.bincount(answers, upper)[:-1] + np.bincount(answers, lower)[1:]
        by_factor = (
            np.array(crossed.split(self._mode)) @ total
            + np.array(crossed.split(shift)) @ score
            - rows @ weights
        )
        return value, np.concatenate(
            [by_cut, self._design.T @ total, by_factor[crossed.order] * crossed.free]
        )

    def _find_mode(self, bounds: np.ndarray, deviations: np.ndarray) -> tuple[float, np.ndarray, float]:
        """The penalised likelihood, the bounds' logistic values and log |H|, by Newton's method."""
        crossed = self._crossed

        def at(mode: np.ndarray) -> tuple[float, np.ndarray]:
            upper, lower = shifted = bounds - crossed.spread(mode, deviations)
            return (
                float(special.log_expit(upper).sum() + special.log_expit(-lower).sum() - mode @ mode / 2),
                shifted,
            )

        value, shifted = at(self._mode)
        for _ in range(100):
            below = special.expit(shifted)
            log_determinant = crossed.factor((below * (1 - below)).sum(axis=0), deviations)
            step = crossed.solve(crossed.gather(below.sum(axis=0) - 1) - self._mode)
            if np.abs(step).max() < 1e-8:
                return value, below, log_determinant
            while (tried := at(self._mode + step))[0] < value - 1e-10 * (1 + abs(value)):
                step /= 2
            self._mode, (value, shifted) = self._mode + step, tried
        raise NoFit(_NOT_CONVERGED)


def cumulative_logit(answers: np.ndarray, design: np.ndarray, person: np.ndarray, item: np.ndarray) -> Fit:
    """`answers`, `person` and `item` count from 0 and skip no number. `design` has no intercept.

    With two answers this is logistic regression. A positive slope means higher answers.
    """
    crossed = _Crossed(person, item)
    likelihood, cuts, people = _Laplace(answers, design, crossed), int(answers.max()), person.max() + 1

    def ordered(free: np.ndarray) -> np.ndarray:
        steps = np.concatenate([free[:1], np.exp(np.clip(free[1:cuts], -20, 5))])
        return np.concatenate([steps.cumsum(), free[cuts:]])

    def objective(free: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = likelihood(parameters := ordered(free))
        gradient[:cuts] = gradient[:cuts][::-1].cumsum()[::-1] * np.append(1, np.diff(parameters[:cuts]))
        return -value / people, -gradient / people

    first = 1.3 * special.logit(np.bincount(answers).cumsum()[:-1] / len(answers))
    start = np.concatenate([first[:1], np.log(np.diff(first)), np.zeros(design.shape[1]), crossed.free])
    try:
        found = optimize.minimize(
            objective, start, jac=True, method="BFGS", options={"gtol": 1e-5, "maxiter": 300}
        )
        parameters = ordered(found.x)
        gradient = likelihood(parameters)[1]
        free = np.append(np.ones(len(start) - 2), crossed.free) > 0
        covariance = _covariance(lambda at: likelihood(at)[1], parameters, gradient, free)
    except linalg.LinAlgError:
        raise NoFit(_SEPARATED) from None
    if np.sqrt(np.diag(covariance)).max() > _LARGEST_ERROR:
        raise NoFit(_SEPARATED)
    step = covariance @ gradient
    if gradient @ step > 1e-3:
        raise NoFit(_NOT_CONVERGED)
    return Fit(parameters + step, covariance, cuts)


def _covariance(
    gradient_at: Callable[[np.ndarray], np.ndarray],
    parameters: np.ndarray,
    gradient: np.ndarray,
    free: np.ndarray,
) -> np.ndarray:
    """The inverse of the curvature. Raises LinAlgError unless the parameters are at a maximum."""
    step = 1e-4
    nudged = np.array([gradient_at(parameters + step * each) for each in np.eye(len(parameters))[free]])
    curvature = (gradient - nudged)[:, free] / step
    covariance = np.zeros((len(parameters),) * 2)
    factor = linalg.cho_factor((curvature + curvature.T) / 2)
    covariance[np.ix_(free, free)] = linalg.cho_solve(factor, np.eye(free.sum()))
    return covariance


def linear(values: np.ndarray, design: np.ndarray, person: np.ndarray, item: np.ndarray) -> Fit:
    """As `cumulative_logit`, for numbers. The first slope is the intercept."""
    crossed, ones = _Crossed(person, item), np.ones(len(values))
    columns = np.vstack([ones, design.T, (values - values.mean()) / values.std()])
    products, dof = columns @ columns.T, len(values) - len(columns) + 1

    def factored(ratios: np.ndarray) -> tuple[float, np.ndarray]:
        """The REML criterion, and the Cholesky factor of the columns' products under the model."""
        log_determinant = crossed.factor(ones, np.abs(ratios) * crossed.free)
        gathered = np.array([crossed.gather(each) for each in columns])
        factor = linalg.cholesky(products - gathered @ np.array([crossed.solve(each) for each in gathered]).T)
        logs = np.log(np.diag(factor))
        return log_determinant + 2 * logs[:-1].sum() + 2 * dof * logs[-1], factor

    try:
        options = {"xatol": 1e-5, "fatol": 1e-6}
        found = optimize.minimize(
            lambda at: factored(at)[0], [0.7, 0.7], method="Nelder-Mead", options=options
        )
        factor = factored(found.x)[1]
    except linalg.LinAlgError:
        raise NoFit(_SEPARATED) from None
    if not found.success or dof < 1 or np.abs(found.x * crossed.free).max() > 1 / BOUNDARY:
        raise NoFit(_NOT_CONVERGED)
    inverse, residual = linalg.inv(factor[:-1, :-1]), factor[-1, -1] * values.std() / np.sqrt(dof)
    slopes = inverse @ factor[:-1, -1] * values.std()
    slopes[0] += values.mean()
    parameters = np.concatenate([slopes, np.abs(found.x) * crossed.free * residual])
    return Fit(parameters, np.pad(inverse @ inverse.T * residual**2, (0, 2)), 0, residual)
