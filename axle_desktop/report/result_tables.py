"""Results as a table: one row each, with sizes, test, effect size and interval."""

import math
from collections.abc import Sequence

import pandas as pd

from axle_desktop.analysis.findings import Result, Role
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Table

_SYMBOLS = {"chi2": "χ²", "null_mean": "Null mean", "difference": "Difference", "gap": "Gap"}


def result_table(
    name: str, caption: str, results: Sequence[Result], note: str = "", value: str = "mean"
) -> Table:
    """The results should be of one kind, since they share the headings. `value` heads a group's value."""
    titles: dict[str, list[str]] = {}
    for result in results:
        titles.setdefault(result.reason, []).append(result.title)
    reasons = [
        reason if len(named) == len(results) else f"{'; '.join(named)}: {reason}"
        for reason, named in titles.items()
        if reason
    ]
    return Table(
        name,
        caption,
        pd.DataFrame(_row(result, value) for result in results).fillna(f.NONE),
        data=pd.DataFrame(result.row() for result in results),
        note=" ".join([note, *reasons]).strip(),
    )


def _row(result: Result, value_name: str) -> dict[str, str]:
    row = {"Measure": result.title}
    for group in result.groups[:2]:
        heading = group.name.capitalize() if group.name in ("elicitation", "control") else group.name
        row |= {f"{heading}|n": f.whole(group.n), f"{heading}|{value_name}": f.sized(group.value)}
    for name, effect in list(result.effects.items())[:1]:
        row |= {_SYMBOLS.get(name, name): f.number(effect.value), "95% interval": f.interval(effect)}
    if result.test:
        name, value = next(iter(result.statistics.items()))
        row[_SYMBOLS.get(name, name)] = f.brief(value) if name in ("U", "W") else f.number(value)
        row["p|raw"] = f.p_value(result.p)
    if result.role is Role.SECONDARY:
        row["p|Holm"] = f.p_value(result.p_holm)
    if "p_permutation" in result.statistics:
        row["p|permuted"] = f.p_value(result.statistics["p_permutation"])
    return row


def was_tested(result: Result) -> bool:
    return not math.isnan(result.p)
