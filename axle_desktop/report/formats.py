"""Numbers as they are shown. A missing one is a dash."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from axle_desktop.analysis.findings import Estimate, Result

NONE = "–"
Columns = Mapping[str, tuple[str, Callable[[Any], str]]]
"""For each of a frame's columns, its heading and its format."""


def number(value: float, places: int = 2) -> str:
    if not math.isfinite(value):
        return NONE
    return f"{value:z,.{places}f}".replace("-", "−")


def whole(value: float) -> str:
    return number(value, 0)


def tenths(value: float) -> str:
    return number(value, 1)


def brief(value: float) -> str:
    """A count, or a value that may fall between two counts."""
    return tenths(value).removesuffix(".0")


def sized(value: float) -> str:
    """With fewer places as it grows."""
    return number(value, 2 if abs(value) < 10 else 1 if abs(value) < 1000 else 0)


def percent(share: float) -> str:
    return f"{share:z.0%}" if math.isfinite(share) else NONE


def p_value(p: float) -> str:
    if p < 0.001:
        return "<.001"
    return number(p, 3 if p < 0.1 else 2).removeprefix("0")


def p_is(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p_value(p)}"


def interval(estimate: Estimate, places: int = 2) -> str:
    if math.isnan(estimate.low):
        return NONE
    return f"{number(estimate.low, places)} to {number(estimate.high, places)}"


def with_interval(estimate: Estimate, places: int = 2, unit: str = "") -> str:
    """For a sentence."""
    around = "" if math.isnan(estimate.low) else f", 95% interval {interval(estimate, places)}"
    return number(estimate.value, places) + unit + around


def in_points(estimate: Estimate) -> Estimate:
    """A difference between shares, in percentage points."""
    return Estimate(100 * estimate.value, 100 * estimate.low, 100 * estimate.high)


def standardised(result: Result) -> Estimate:
    """A regression's difference and interval, in standard deviations."""
    difference, statistics = result.effects["difference"], result.statistics
    return Estimate(
        *(each / statistics["sd"] for each in (difference.value, difference.low, difference.high))
    )


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def listed(things: Iterable[str]) -> str:
    *most, last = list(things) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def words(value: object) -> str:
    return NONE if pd.isna(value) else str(value)


def shown(frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    return pd.DataFrame({heading: list(map(form, frame[name])) for name, (heading, form) in columns.items()})
