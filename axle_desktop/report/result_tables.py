"""Results as a table: one row each, with sizes, test, effect size and interval."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from axle_desktop.analysis.findings import Findings, Result, Role
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Table

_SYMBOLS = {"chi2": "χ²", "null_mean": "Null mean", "difference": "Difference", "gap": "Gap"}
_UNSHOWN = ("t", "z")
"""Statistics that the interval and p say all about. The saved table has them."""


@dataclass(frozen=True)
class Line:
    """A result as one row."""

    result: Result
    pair: Pair | None = None
    """The arms that it compares."""
    share: bool = False
    """Show its values as percentages, and its difference in points."""
    sound: Result | None = None
    """The test to trust, where this one takes a person's labels as independent or pools unequal groups."""
    title: str = ""


def lines(
    found: Findings,
    tables: Tables,
    key: str,
    pairs: Iterable[Pair],
    measure: Measure | None = None,
    sound: str = "",
    title: str = "",
) -> list[Line]:
    """A line for each of the pairs that has a result under `key`. `sound` is the key of the test to trust."""
    share = bool(measure and phrases.is_share(measure))
    return [
        Line(result, pair, share, found.results.get(tables.keyed(sound, pair)), title)
        for pair in pairs
        if (result := found.results.get(tables.keyed(key, pair)))
    ]


def result_table(
    name: str, caption: str, rows: Sequence[Line], tables: Tables, note: str = "", value: str = "mean"
) -> Table:
    """The results should be of one kind, since they share the headings. `value` heads a group's value."""
    titles: dict[str, dict[str, None]] = {}
    for line in rows:
        titles.setdefault(line.result.reason, {})[line.title or line.result.title] = None
    reasons = [
        reason if len(titles) == 1 else f"{'; '.join(named)}: {reason}"
        for reason, named in titles.items()
        if reason
    ]
    contrasts = len(tables.arms) > 2 and any(line.pair for line in rows)
    shown = pd.DataFrame(_row(line, value, tables, contrasts) for line in rows).fillna(f.NONE)
    shown = shown[sorted(shown, key=lambda column: column.startswith("p|"))]
    if contrasts:
        shown["Measure"] = shown.Measure.mask(shown.Measure == shown.Measure.shift(), "")
    points = "Differences between shares are in percentage points." * any(
        line.share and "difference" in line.result.effects for line in rows
    )
    return Table(
        name,
        caption,
        shown,
        data=pd.DataFrame(
            line.result.row() | ({"p_sound": line.sound.p} if line.sound else {}) for line in rows
        ),
        note=f.joined(note, points, *reasons),
        labels=1 + contrasts,
    )


def _row(line: Line, value_name: str, tables: Tables, contrasts: bool) -> dict[str, str]:
    result, captions = line.result, tables.names.arms if line.pair else {}
    row = {"Measure": line.title or result.title}
    if contrasts:
        row["Contrast"] = phrases.against(line.pair, tables) if line.pair else ""
    for place, group in zip(("First", "Second"), result.groups, strict=False):
        heading = place if contrasts else captions.get(group.name, group.name)
        shown = f.percent(min(max(group.value, 0), 1)) if line.share else f.sized(group.value)
        row |= {f"{heading}|n": f.whole(group.n), f"{heading}|{value_name}": shown}
    for name, effect in list(result.effects.items())[:1]:
        points = line.share and name == "difference"
        effect = f.in_points(effect) if points else effect
        places = 1 if points or (abs(effect.value) + abs(effect.high)) > 20 else 2
        row |= {
            _SYMBOLS.get(name, name): f.number(effect.value, places),
            "95% interval": f.interval(effect, places),
        }
    if result.test:
        name, value = next(iter(result.statistics.items()))
        if name not in (*_UNSHOWN, "difference"):
            row[_SYMBOLS.get(name, name)] = f.brief(value) if name in ("U", "W") else f.number(value)
        row["p|raw"] = f.p_value(result.p)
    if result.role is Role.PRIMARY:
        row["p|corrected"] = f.p_value(result.p_corrected)
    elif result.test and result.role in (Role.SECONDARY, Role.EXPLORATORY):
        row["p|Holm"] = f.p_value(result.p_holm)
    if "p_permutation" in result.statistics:
        row["p|permuted"] = f.p_value(result.statistics["p_permutation"])
    if line.sound:
        row["p|sound"] = f.p_value(line.sound.p)
    return row
