"""The four drawings of the coding section."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from axle_desktop.analysis.findings import Result
from axle_desktop.report import formats as f
from axle_desktop.report.charts import COLOURS, INK, MUTED, TEXT_COLOURS, wrap
from axle_desktop.report.figures import Draw, label_rows


def _bars(axes: Axes, hits: pd.Series, totals: pd.Series, colours: Sequence[str], title: str) -> None:
    bars = axes.barh(range(len(hits)), hits / totals, 0.6, color=colours)
    words = [f"{f.percent(hit / n)}  ({hit:.0f} of {n:.0f})" for hit, n in zip(hits, totals, strict=True)]
    axes.bar_label(bars, words, padding=3, size=8)
    label_rows(axes, [wrap(str(name), 18) for name in hits.index])
    axes.set(title=title, xticks=[], xlim=(0, 1.75 * max((hits / totals).max(), 0.1)))
    axes.spines["bottom"].set_visible(False)


def by_arm(counts: pd.DataFrame, totals: pd.Series, situated: Sequence[bool], arms: Sequence[str]) -> Draw:
    """Bars of each code's (a row's) share in each arm (a column). `arms` are all of the study's, in order."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        shares = counts / totals[counts.columns]
        room = 0.76 / max(shares.shape[1], 2)
        for place, arm in enumerate(shares):
            shade = arms.index(str(arm)) % len(COLOURS)
            rows = np.arange(len(shares)) + (place - (shares.shape[1] - 1) / 2) * room
            words = [f.percent(share) for share in shares[arm]]
            words[0] += f"  {arm} (n = {totals[arm]})"
            bars = axes.barh(rows, shares[arm], 0.92 * room, color=COLOURS[shade])
            axes.bar_label(bars, words, padding=3, color=TEXT_COLOURS[shade], size=8)
        for row in np.flatnonzero(situated).tolist():
            axes.axhspan(row - 0.5, row + 0.5, color="#eef2f6", linewidth=0, zorder=0)
            axes.text(0.99, row, "situated", transform=axes.get_yaxis_transform(), ha="right", color=MUTED)
        label_rows(axes, [wrap(name, 28) for name in shares.index])
        axes.set(xticks=[], xlim=(0, 1.6 * max(shares.max(axis=None), 0.1)))
        axes.spines["bottom"].set_visible(False)

    return draw


def grid(shares: pd.DataFrame) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        shades = LinearSegmentedColormap.from_list("shares", ["#f7f9fb", COLOURS[0]])
        edges = (np.arange(size + 1) - 0.5 for size in shares.shape[::-1])
        axes.pcolormesh(*edges, shares, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=1.5)
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.7 else INK
            axes.text(column, row, f.percent(share), ha="center", va="center", color=colour)
        label_rows(axes, [wrap(name, 32) for name in shares.index])
        axes.set_xticks(range(shares.shape[1]), shares.columns, color=INK)
        axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)

    return draw


def agreement(results: Sequence[Result]) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        estimates = [result.effects["kappa"] for result in results]
        for row, (result, kappa) in enumerate(zip(results, estimates, strict=True)):
            axes.hlines(row, kappa.low, kappa.high, color=INK, linewidth=1.4)
            axes.plot(kappa.value, row, "o", color=INK, markersize=5.5)
            words = f"{f.number(kappa.value)}  (n = {result.statistics['n']})"
            axes.text(1.02, row, words, transform=axes.get_yaxis_transform(), va="center")
        label_rows(axes, [wrap(result.title, 36) for result in results])
        least = np.nanmin([0, *(each.low for each in estimates), *(each.value for each in estimates)])
        axes.set(xlim=(least - 0.03, 1.03), xlabel="Cohen's κ, with its 95% interval")
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")

    return draw


def carryover(counts: pd.Series, situated: pd.DataFrame, arms: Sequence[int | None]) -> Draw:
    """Bars of the carryover codes, and of how often each was situated (`sum` of `count`).

    A row of `situated` may be an arm with no account instead. `arms` gives such a row's place in the study.
    """

    def draw(figure: Figure) -> None:
        left, *right = figure.subplots(1, 1 if situated.empty else 2, squeeze=False)[0]
        totals = pd.Series(counts.sum(), counts.index)
        _bars(left, counts, totals, [MUTED], "Carryover from their own account")
        for axes in right:
            colours = [MUTED if arm is None else COLOURS[arm % len(COLOURS)] for arm in arms]
            _bars(axes, situated["sum"], situated["count"], colours, "Situated grounding, given carryover")

    return draw
