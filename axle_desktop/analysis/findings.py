"""Results as tidy rows, and as the flat numbers of `results.json`. Nothing is rounded."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
import pandas as pd

MISSING = math.nan
NO_INTERVAL = "Resampling gives no interval, as happens when groups don't overlap or labels are few."


class Role(StrEnum):
    PRIMARY = "primary"
    SECONDARY = "secondary"
    SENSITIVITY = "sensitivity"
    DESCRIPTIVE = "descriptive"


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
    reason: str = ""
    """Why some of it is missing."""

    def numbers(self) -> Iterator[tuple[str, float]]:
        own = dict(self.statistics)
        for name, effect in self.effects.items():
            own |= {name: effect.value, f"{name}_low": effect.low, f"{name}_high": effect.high}
        if self.test:
            own["p"] = self.p
        if self.role is Role.SECONDARY:
            own["p_holm"] = self.p_holm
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
        return row | {"p": self.p, "p_holm": self.p_holm, "reason": self.reason}


@dataclass
class Findings:
    results: dict[str, Result] = field(default_factory=dict)
    notes: dict[str, tuple[float, str]] = field(default_factory=dict)
    """Single numbers, each with the reason to give if it is missing."""
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        if not result.reason and any(math.isnan(each.low) for each in result.effects.values()):
            result = replace(result, reason=NO_INTERVAL)
        self.results[result.key] = result

    def note(self, key: str, value: float | None, reason: str = "") -> None:
        self.notes[key] = (MISSING if value is None else float(value), reason)

    def value(self, key: str) -> float:
        return self.notes[key][0]

    def include(self, other: "Findings", prefix: str = "", role: Role | None = None) -> None:
        for result in other.results.values():
            self.add(replace(result, key=prefix + result.key, role=role or result.role))
        self.notes |= {prefix + key: note for key, note in other.notes.items()}

    def adjust(self) -> None:
        """Holm's adjustment, over all secondary tests as one family."""
        family = [
            each for each in self.results.values() if each.role is Role.SECONDARY and not np.isnan(each.p)
        ]
        adjusted = 0.0
        for rank, result in enumerate(sorted(family, key=lambda each: each.p)):
            adjusted = max(adjusted, min(1.0, (len(family) - rank) * result.p))
            self.add(replace(result, p_holm=adjusted))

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
