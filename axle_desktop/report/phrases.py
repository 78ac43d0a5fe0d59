"""The study's own things as the report words them."""

import re

from axle_desktop.analysis import outcomes
from axle_desktop.analysis.findings import Estimate
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.report import formats as f
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import Correction, Rule

RULES = {
    Rule.UNFINISHED: "didn't finish",
    Rule.FAILED_ATTENTION: "failed an attention check",
    Rule.FAST: "answered very fast",
    Rule.REPETITIVE: "repeated their own text",
    Rule.DECLINED: "declined most items",
}
CORRECTIONS = {
    Correction.HOLM: "corrected by Holm's method",
    Correction.BONFERRONI: "corrected by Bonferroni's method",
    Correction.NONE: "not corrected for their number",
}
_FEWEST_FOR_OUTLIER = 20


def file_name(*words: str) -> str:
    return re.sub(r"\W", "_", "_".join(words))


def against(pair: Pair, tables: Tables) -> str:
    return " against ".join(tables.names.arms[arm] for arm in pair)


def is_share(measure: Measure) -> bool:
    return measure.level is Level.BINARY or (measure.origin is Origin.COUNT and not measure.counts_words)


def amount(value: float, measure: Measure) -> str:
    """A mean, as a percentage where it is a share."""
    return f.percent(min(max(value, 0), 1)) if is_share(measure) else f.sized(value)


def gap(estimate: Estimate, measure: Measure) -> str:
    """A difference with its interval, for a sentence."""
    if not is_share(measure):
        return f.with_interval(estimate)
    return f.with_interval(f.in_points(estimate), 1, " percentage points")


def scale_of(measure: Measure) -> str:
    """The unit of a mean, to follow it in a sentence."""
    if measure.level is Level.ORDINAL:
        return f" on a scale of {measure.categories[0].value} to {measure.categories[-1].value}"
    unit = getattr(measure.question, "unit", "")
    return f" {unit}" if unit else " of items" * (measure.per_item and measure.level is Level.BINARY)


def outlier(measure: Measure, tables: Tables) -> str:
    """A warning, if one person's value makes most of a measure's variance; otherwise empty."""
    if measure.level is not Level.INTERVAL:
        return ""
    values = tables.participants[measure.name].dropna().astype(float)
    squares = (values - values.mean()) ** 2
    if len(values) < _FEWEST_FOR_OUTLIER or not squares.max() > squares.sum() / 2:
        return ""
    return (
        f"{measure.title}: one person's {amount(values[squares.idxmax()], measure)}, against a median of"
        f" {amount(values.median(), measure)}, makes most of the variance. The means say little here, so for"
        " this measure alone prefer the rank test."
    )


def column_title(name: str, tables: Tables) -> str:
    measure = tables.measure(name)
    return f"“{measure.title}”" if measure else name.replace("_", " ")


def allowing(measure: Measure, tables: Tables) -> str:
    """What a comparison of arms allows for, as a list; empty if nothing."""
    return f.listed(column_title(name, tables) for name in outcomes.covariate_names(measure, tables))


def within(tables: Tables, *, strata: bool = False) -> str:
    """The blocks within which people are shuffled, to follow a verb."""
    blocks = ["scenario"] * bool(tables.names.scenarios) + ["stratum"] * bool(strata and tables.names.strata)
    return f" within {' × '.join(blocks)}" if blocks else ""
