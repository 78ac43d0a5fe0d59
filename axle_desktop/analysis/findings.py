"""Results as tidy rows, and as the flat numbers of `results.json`. Nothing is rounded."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from axle_desktop.study.plan import Correction

MISSING = math.nan
LEVEL = 0.05
"""A p below this is a clear difference. Intervals are 95% to match."""
NO_INTERVAL = "Resampling gives no interval, as happens when groups don't overlap or labels are few."


class Role(StrEnum):
    """A result's standing. The tests that share a role are one family, and are corrected together."""

    PRIMARY = "primary"
    SECONDARY = "secondary"
    EXPLORATORY = "exploratory"
    SUPPORTING = "supporting"
    """Another test of the same difference, such as a rank test, which is shown beside the sound one."""
    SENSITIVITY = "sensitivity"
    DESCRIPTIVE = "descriptive"


_BY_HOLM = (Role.SECONDARY, Role.EXPLORATORY, Role.SUPPORTING)


@dataclass(frozen=True)
class Group:
    name: str
    n: int
    value: float = MISSING


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float = MISSING
    low: float = MISSING
    high: float = MISSING


@dataclass(frozen=True)
class Result:
    key: str
    title: str
    role: Role
    groups: tuple[Group, ...] = ()
    test: str = ""
    statistics: Mapping[str, float] = field(default_factory=dict)
    """The test's statistic first, then whatever else belongs to the result."""
    effects: Mapping[str, Estimate] = field(default_factory=dict)
    """The main effect size first."""
    p: float = MISSING
    p_holm: float = MISSING
    p_corrected: float = MISSING
    """A primary test's p, after the plan's correction."""
    reason: str = ""
    """Why some of it is missing."""

    @property
    def tested(self) -> bool:
        return not math.isnan(self.p)

    def numbers(self) -> Iterator[tuple[str, float]]:
        own = dict(self.statistics)
        for name, effect in self.effects.items():
            own |= {name: effect.value, f"{name}_low": effect.low, f"{name}_high": effect.high}
        if self.test:
            own["p"] = self.p
        if self.test and self.role in _BY_HOLM:
            own["p_holm"] = self.p_holm
        if self.role is Role.PRIMARY:
            own["p_corrected"] = self.p_corrected
        for group in self.groups:
            # A stratum may well be called U or r.
            yield f"{self.key}.{'group.' * (group.name in own)}{group.name}", group.value
            yield f"{self.key}.n.{group.name}", group.n
        yield from ((f"{self.key}.{name}", value) for name, value in own.items())

    def row(self) -> dict[str, object]:
        row: dict[str, object] = {"key": self.key, "title": self.title, "role": self.role.value}
        for place, group in enumerate(self.groups[:2], 1):
            row |= {f"group_{place}": group.name, f"n_{place}": group.n, f"value_{place}": group.value}
        for name, value in list(self.statistics.items())[: bool(self.test)]:
            row |= {"test": self.test, "statistic_name": name, "statistic": value}
        for name, effect in list(self.effects.items())[:1]:
            row |= {"effect_name": name, "effect": effect.value, "low": effect.low, "high": effect.high}
        return row | {
            "p": self.p,
            "p_holm": self.p_holm,
            "reason": self.reason,
            "p_corrected": self.p_corrected,
        }


@dataclass
class Findings:
    results: dict[str, Result] = field(default_factory=dict)
    notes: dict[str, tuple[float, str]] = field(default_factory=dict)
    """Single numbers, each with the reason to give if it is missing."""
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        """A result keeps its reason only if some of it is missing."""
        bounds = (bound for each in result.effects.values() for bound in (each.value, each.low))
        numbers = [*(each.value for each in result.groups), *result.statistics.values(), *bounds]
        lacking = any(map(math.isnan, numbers)) or bool(result.test and not result.tested)
        self.results[result.key] = replace(result, reason=(result.reason or NO_INTERVAL) * lacking)

    def note(self, key: str, value: float | None, reason: str = "") -> None:
        self.notes[key] = (MISSING if value is None else float(value), reason)

    def value(self, key: str) -> float:
        return self.notes[key][0]

    def include(self, other: "Findings", prefix: str = "", role: Role | None = None) -> None:
        for result in other.results.values():
            self.add(replace(result, key=prefix + result.key, role=role or result.role))
        self.notes |= {prefix + key: note for key, note in other.notes.items()}

    def adjust(self, primary: Correction = Correction.HOLM) -> None:
        """Correct each family's p values: the primary as the plan says, and the others by Holm's method."""
        for role in (Role.PRIMARY, *_BY_HOLM):
            family = [each for each in self.results.values() if each.role is role and each.tested]
            ps = corrected(
                np.array([each.p for each in family]), primary if role is Role.PRIMARY else Correction.HOLM
            )
            for result, p in zip(family, ps.tolist(), strict=True):
                self.add(
                    replace(result, p_corrected=p) if role is Role.PRIMARY else replace(result, p_holm=p)
                )

    def _flat(self) -> Iterator[tuple[str, float, str]]:
        for result in self.results.values():
            yield from ((key, value, result.reason) for key, value in result.numbers())
        yield from ((key, value, reason) for key, (value, reason) in self.notes.items())

    def numbers(self) -> dict[str, float | None]:
        return {key: float(value) if math.isfinite(value) else None for key, value, _ in sorted(self._flat())}

    def reasons(self) -> dict[str, str]:
        """Why each missing number is missing."""
        return {key: reason for key, value, reason in sorted(self._flat()) if not math.isfinite(value)}

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(result.row() for result in self.results.values())


def corrected(ps: np.ndarray, correction: Correction) -> np.ndarray:
    """The p values of one family, along the last axis, corrected for their number."""
    count = ps.shape[-1]
    if correction is not Correction.HOLM:
        return np.minimum(1, ps * (count if correction is Correction.BONFERRONI else 1))
    order = np.argsort(ps, kind="stable")
    stepped = np.maximum.accumulate(np.take_along_axis(ps, order, -1) * np.arange(count, 0, -1), axis=-1)
    return np.minimum(1, np.take_along_axis(stepped, np.argsort(order), -1))
