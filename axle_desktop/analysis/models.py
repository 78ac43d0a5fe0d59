"""The mixed model of each rating and primary outcome: odds ratios, predicted shares and variances."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special, stats

from axle_desktop.analysis import mixed, regression
from axle_desktop.analysis.contrasts import ALL_THE_SAME, head_counts
from axle_desktop.analysis.findings import LEVEL, MISSING, Estimate, Findings, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.outcomes import covariates, pairs_for
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.study.kinds.base import Level

FEWEST_PEOPLE = 5
FACTORS = ("participant", "item")
KINDS = {Level.ORDINAL: "Cumulative logit", Level.BINARY: "Logistic", Level.INTERVAL: "Linear"}
_Z = stats.norm.isf(LEVEL / 2)
_MOST_PROFILES = 300


@dataclass(frozen=True)
class _Model:
    fit: mixed.Fit
    arms: list[str]
    """Those with data. The last is the reference."""
    answers: np.ndarray
    """The values that somebody gave, ascending."""
    covariates: np.ndarray
    """A row for each person."""

    def arm(self, name: str) -> np.ndarray:
        """The weights that pick an arm's slope from the parameters."""
        weights = np.zeros(len(self.fit.parameters))
        weights[(self.fit.thresholds or 1) + self.arms.index(name)] = name != self.arms[-1]
        return weights


def modelled(tables: Tables) -> list[Measure]:
    """A number on a form has no model of its own, since that would be the regression again."""
    primary = [
        each
        for each in tables.primary
        if each.numeric and (each.per_item or each.level is not Level.INTERVAL)
    ]
    return (
        list({each.name: each for each in (*primary, *tables.ratings)}.values()) if tables.contrasts else []
    )


def add(found: Findings, tables: Tables) -> None:
    shares: list[tuple[object, ...]] = []
    for measure in modelled(tables):
        key = f"model.{measure.name}"
        try:
            model, reason = _fitted(measure, tables), ""
        except mixed.NoFit as failure:
            model, reason = None, str(failure)
        for pair in pairs_for(measure, tables):
            found.add(_contrast(tables.keyed(f"{key}.arm", pair), measure, model, pair, reason))
        for place, factor in enumerate(FACTORS * measure.per_item):
            deviation = model.fit.deviations[place] if model else MISSING
            found.note(f"{key}.sd.{factor}", deviation, reason)
            at_bound = model is not None and deviation < mixed.BOUNDARY * model.fit.residual
            found.note(f"{key}.boundary.{factor}", at_bound if model else None, reason)
        if model and measure.level is Level.INTERVAL:
            found.note(f"{key}.sd.residual", model.fit.residual)
        elif model:
            labels = {each.value: each.label for each in measure.categories}
            for arm in model.arms:
                for answer, share in zip(
                    model.answers.astype(int).tolist(), _shares(model, arm), strict=True
                ):
                    shares.append(
                        (measure.name, answer, labels[answer], arm, share.value, share.low, share.high)
                    )
                    for ending, value in zip(("", "_low", "_high"), shares[-1][-3:], strict=True):
                        found.note(f"{key}.share{ending}.{answer}.{arm}", value)  # type: ignore[arg-type]
    found.frames["predicted"] = pd.DataFrame(
        shares, columns=["measure", "value", "label", "arm", "share", "low", "high"]
    )


def _fitted(measure: Measure, tables: Tables) -> _Model:
    people = tables.participants[tables.participants[measure.name].notna()]
    counts = {arm: count for arm, count in head_counts(people, tables.arms, "arm").items() if count}
    if len(counts) < 2 or min(counts.values()) < FEWEST_PEOPLE:
        raise mixed.NoFit(f"A model needs at least {FEWEST_PEOPLE} participants in each arm.")
    arms = list(counts)
    members = np.column_stack([(people.arm == arm).to_numpy(float) for arm in arms[:-1]])
    others = _independent(regression.numbered(covariates(people, measure, tables)))
    design = np.hstack([members, others])
    if _independent(design - design.mean(axis=0)).shape != design.shape:
        raise mixed.NoFit(regression.CONFOUNDED)
    rows = tables.labels[tables.labels[measure.name].notna()] if measure.per_item else people.assign(item="")
    person, item = pd.Index(people.session).get_indexer(rows.session), pd.factorize(rows["item"])[0]
    values = rows[measure.name].to_numpy(float)
    answers, ranks = np.unique(values, return_inverse=True)
    if len(answers) < 2:
        raise mixed.NoFit(ALL_THE_SAME)
    if measure.level is Level.INTERVAL:
        return _Model(mixed.linear(values, design[person], person, item), arms, answers, others)
    return _Model(mixed.cumulative_logit(ranks, design[person], person, item), arms, answers, others)


def _independent(columns: np.ndarray) -> np.ndarray:
    """Without each column that those before it determine."""
    kept: list[int] = []
    products = columns.T @ columns
    for place in range(len(products)):
        tried = [*kept, place]
        if np.linalg.matrix_rank(
            products[np.ix_(tried, tried)], tol=1e-8 * len(columns), hermitian=True
        ) == len(tried):
            kept = tried
    return columns[:, kept]


def _contrast(key: str, measure: Measure, model: _Model | None, pair: Pair, reason: str) -> Result:
    linear = measure.level is Level.INTERVAL
    value = error = MISSING
    if model and {*pair} <= {*model.arms}:
        weights = model.arm(pair[0]) - model.arm(pair[1])
        value, error = weights @ model.fit.parameters, np.sqrt(weights @ model.fit.covariance @ weights)
    elif model:
        reason = "An arm has no such data."
    bounds = np.array([value, value - _Z * error, value + _Z * error])
    effects = {"estimate": Estimate(*bounds)}
    result = Result(key, measure.title, Role.SUPPORTING, test=KINDS[measure.level], reason=reason)
    return replace(
        result,
        statistics={"z": value / error, "se": error},
        effects=effects if linear else {"odds_ratio": Estimate(*np.exp(bounds))} | effects,
        p=2 * stats.norm.sf(abs(value / error)),
    )


def _shares(model: _Model, arm: str) -> list[Estimate]:
    """Each answer's share in an arm, averaged over people, items and the sample's covariates."""
    fit, (nodes, weights) = model.fit, special.roots_hermitenorm(31)
    profiles, counts = np.unique(
        model.covariates[:: 1 + len(model.covariates) // _MOST_PROFILES], axis=0, return_counts=True
    )
    own = model.arm(arm)

    def logits(parameters: np.ndarray) -> np.ndarray:
        fixed = own @ parameters + profiles @ parameters[fit.thresholds + len(model.arms) - 1 : -2]
        latent = fixed[:, None] + np.hypot(*parameters[-2:]) * nodes
        below = special.expit(parameters[: fit.thresholds, None, None] - latent) @ weights @ counts
        return special.logit(
            np.diff(below / weights.sum() / counts.sum(), prepend=0, append=1).clip(1e-12, 1 - 1e-12)
        )

    centres, errors = _delta(logits, fit)
    return [
        Estimate(*special.expit([at, at - _Z * e, at + _Z * e]))
        for at, e in zip(centres, errors, strict=True)
    ]


def _delta(function: Callable[[np.ndarray], np.ndarray], fit: mixed.Fit) -> tuple[np.ndarray, np.ndarray]:
    """A function's values at the estimates, and their standard errors by the delta method."""
    step, values = 1e-6, function(fit.parameters)
    slopes = (
        np.array([function(fit.parameters + step * each) - values for each in np.eye(len(fit.parameters))])
        / step
    )
    return values, np.sqrt((slopes * (fit.covariance @ slopes)).sum(axis=0))
