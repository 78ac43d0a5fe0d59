"""The tables of the report's section on qualitative coding."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from axle_desktop.analysis.findings import Estimate, Result
from axle_desktop.report import coding_figures as figures
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Heading, Table

Comparisons = Sequence[tuple[Result, Result]]
"""Shares in two groups, each with its test over units and its test over participants."""
_UNNAMED = ("First", "Second")
_TESTS = (
    "Fisher's exact test takes units as independent, which one person's aren't, so trust the test by "
    "participant beside it: Mann–Whitney on each person's share"
)


def agreement(results: Sequence[Result]) -> Iterator[Block]:
    """The chart and table of each construct's κ."""
    yield Heading("Agreement between the coders")
    main = [result for result in results if ".code." not in result.key]
    yield Chart(
        "coder_agreement",
        "Agreement on each construct, before reconciling.",
        ". ".join(f"{each.title}: κ {f.with_interval(each.effects['kappa'])}" for each in main),
        figures.agreement(main),
        0.7 + 0.27 * len(main),
    )
    shown = [
        {
            "Construct": each.title,
            "Units": f.whole(each.statistics["n"]),
            "Alike": f.percent(each.statistics["observed"]),
            "κ": f.number(each.effects["kappa"].value),
            "95% interval": f.interval(each.effects["kappa"]),
            "α": f.number(each.statistics["alpha"]),
        }
        for each in results
    ]
    reasons = dict.fromkeys(each.reason for each in results if each.reason)
    yield Table(
        "coder_agreement",
        "Cohen's κ, and Krippendorff's α among all coders, on the codes as they stood before reconciling.",
        pd.DataFrame(shown),
        pd.DataFrame(each.row() | dict(each.statistics) for each in results),
        " ".join(["Intervals resample participants.", *reasons]),
    )


def described(shares: pd.DataFrame) -> str:
    """A table of shares in words, column by column."""
    return ". ".join(
        f"{group}: " + ", ".join(f"{label} {f.percent(share)}" for label, share in column.items())
        for group, column in shares.items()
    )


def exploratory(name: str, caption: str, comparisons: Comparisons, sides: Sequence[str]) -> Table:
    """One dimension's codes in two arms, whose captions are `sides`."""
    note = f"{_TESTS}. These tests are exploratory, and Holm-adjusted over all dimensions' codes."
    return _comparisons(name, caption, comparisons, note, sides if len({*sides}) > 1 else _UNNAMED)


def planned(comparisons: Comparisons, *, partial: bool, carryover: bool) -> Table:
    """The comparisons of how many units are situated."""
    note = (
        _TESTS
        + " or, for thematic carryover against none, Wilcoxon within the people who have both" * carryover
    )
    note += ". Holm's adjustment is over this table's rows."
    note += " Carryover wasn't allocated: it shows association only." * carryover
    caption = "Units with situated grounding." + " Partly coded." * partial
    return _comparisons("coding_situated", caption, comparisons, note, _UNNAMED)


def _share(count: float, total: float) -> str:
    return f"{f.whole(count)}/{f.whole(total)} ({f.percent(count / total)})" if total else f.NONE


def counts(name: str, caption: str, counts: pd.DataFrame, totals: pd.Series) -> Table:
    """How many units have each code (a row) in each group (a column), out of the groups' `totals`."""
    shown = {
        (cell.replace(".", "|", 1)): [_share(count, totals[cell]) for count in counts[cell]]
        for cell in counts
    }
    data = counts.rename_axis(index="code", columns="group").stack().rename("count").reset_index()
    data["n"] = data.group.map(totals)
    return Table(name, caption, pd.DataFrame({"Code": counts.index, **shown}), data)


def _points(difference: Estimate) -> str:
    """In percentage points."""
    scaled = Estimate(100 * difference.value, 100 * difference.low, 100 * difference.high)
    return f.whole(scaled.value) + ("" if np.isnan(scaled.low) else f" ({f.interval(scaled, 0)})")


def _comparisons(
    name: str,
    caption: str,
    comparisons: Comparisons,
    note: str,
    sides: Sequence[str],
) -> Table:
    shown = []
    for units, people in comparisons:
        row = {"Measure": units.title}
        for side, group in zip(sides, units.groups, strict=True):
            row[side] = _share(units.statistics[f"count.{group.name}"], group.n)
        row["Points (95%)"] = _points(units.effects["difference"])
        for level, result in (("Fisher's p", units), ("p by participant", people)):
            row |= {f"{level}|raw": f.p_value(result.p), f"{level}|Holm": f.p_value(result.p_holm)}
        shown.append(row)
    results = [result for each in comparisons for result in each]
    reasons = dict.fromkeys(result.reason for result in results if result.reason)
    data = pd.DataFrame(result.row() for result in results)
    return Table(name, caption, pd.DataFrame(shown), data, " ".join([note, *reasons]))
