"""The drawings. Each takes the numbers and returns a function that draws them on a figure."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from axle_desktop.analysis.findings import Result
from axle_desktop.analysis.tables import ARMS, CONTROL, ELICITATION
from axle_desktop.report import formats as f
from axle_desktop.report.charts import COLOURS, FAINT, INK, MARKERS, MUTED, SERIES, TEXT_COLOURS, wrap

Draw = Callable[[Figure], None]
_ITEMS_NAMED = 6


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """One labelled row for each, from the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _write(
    axes: Axes, text: str, at: tuple[float, float], offset: tuple[float, float], **style: object
) -> None:
    axes.annotate(text, at, offset, textcoords="offset points", **{"va": "center", **style})  # type: ignore[arg-type]


def effects(results: Sequence[Result]) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        label_rows(axes, [result.title for result in results])
        axes.axvline(0, color=MUTED, linewidth=0.8)
        estimates = [result.effects["r"] for result in results]
        for row, r in enumerate(estimates):
            axes.plot([r.low, r.high], [row, row], color=INK, linewidth=1.4)
            axes.plot(r.value, row, "o", color=INK, markersize=5.5)
            around = "" if np.isnan(r.low) else f"  ({f.interval(r)})"
            axes.text(
                1.02, row, f.number(r.value) + around, transform=axes.get_yaxis_transform(), va="center"
            )
        reach = 0.1 + np.nanmax(np.abs([(r.value, r.low, r.high) for r in estimates]))
        axes.set(xlim=(-reach, reach), xlabel="Rank-biserial r")
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        axes.set_title("← higher in control", color=TEXT_COLOURS[CONTROL], size=8.5)
        axes.set_title("higher in elicitation →", loc="right", color=TEXT_COLOURS[ELICITATION], size=8.5)

    return draw


def shares(panels: Mapping[str, pd.DataFrame], width: int = 20) -> Draw:
    """Each panel is a frame of counts, with a row for each option and a column for each arm."""

    def draw(figure: Figure) -> None:
        grid = figure.subplots(1, len(panels), sharex=True, squeeze=False)[0]
        for axes, (title, counts) in zip(grid, panels.items(), strict=True):
            share = counts.loc[:, counts.sum() > 0].pipe(lambda held: held / held.sum())
            for place, arm in enumerate(share):
                rows = np.arange(len(share)) + (place - (share.shape[1] - 1) / 2) * 0.38
                bars = axes.barh(rows, share[arm], 0.35, color=COLOURS[arm])
                labels = [f.percent(value) + f"  {arm}" * (not row) for row, value in enumerate(share[arm])]
                axes.bar_label(bars, labels, padding=3, color=TEXT_COLOURS[arm], size=8)
            label_rows(axes, [wrap(label, width) for label in share.index])
            axes.set(title=title, xticks=[])
            axes.spines["bottom"].set_visible(False)
        grid[0].set_xlim(
            0,
            1.45
            * max(np.nanmax((each / each.sum()).to_numpy(float), initial=0.1) for each in panels.values()),
        )

    return draw


def entropy(items: pd.DataFrame, points: int) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        x, y = items[f"entropy_{CONTROL}"], items[f"entropy_{ELICITATION}"]
        limits = (min(x.min(), y.min()) - 0.2, np.log2(points) + 0.12)
        axes.plot(limits, limits, color=MUTED, linewidth=0.8)
        domains = items.domain.fillna("no domain")
        if domains.nunique() > len(SERIES):
            domains = pd.Series("items", index=items.index)
        drawn = {
            wrap(domain): axes.scatter(
                x[rows], y[rows], 30, colour, marker=marker, edgecolors="white", linewidths=0.5
            )
            for (domain, rows), colour, marker in zip(
                domains.groupby(domains).groups.items(), SERIES, cycle("os^DvPX")
            )
        }
        named: list[tuple[float, float]] = []
        for row in (y - x).abs().nlargest(_ITEMS_NAMED).index:
            if all(np.hypot(x[row] - a, 3 * (y[row] - b)) > np.ptp(limits) / 8 for a, b in named):
                named.append((x[row], y[row]))
                _write(axes, wrap(items["item"][row]), named[-1], (0, 7), ha="center", size=7, color=MUTED)
        axes.set_title("↑ wider after elicitation", color=TEXT_COLOURS[ELICITATION], size=8.5)
        axes.text(
            0.98,
            0.03,
            "wider in control →",
            transform=axes.transAxes,
            ha="right",
            weight="bold",
            color=TEXT_COLOURS[CONTROL],
        )
        axes.set(
            xlim=limits,
            ylim=limits,
            aspect=1,
            xlabel="Entropy in control (bits)",
            ylabel="Entropy after elicitation (bits)",
        )
        axes.legend(drawn.values(), drawn, loc="center left", bbox_to_anchor=(1.02, 0.5), handletextpad=0.1)

    return draw


def domains(frame: pd.DataFrame, titles: Mapping[str, str]) -> Draw:
    def draw(figure: Figure) -> None:
        names = list(dict.fromkeys(frame.domain))
        grid = figure.subplots(1, len(titles), sharey=True)
        for axes, (measure, title) in zip(grid, titles.items(), strict=True):
            for side, arm in zip((-1, 1), ARMS, strict=True):
                own = frame[(frame.measure == measure) & (frame.arm == arm)]
                rows = np.arange(len(names)) + side * 0.13
                axes.errorbar(
                    own["mean"], rows, xerr=own.se, fmt=MARKERS[arm], color=COLOURS[arm], markersize=4.5
                )
                if axes is grid[0]:
                    for at in [each for each in zip(own["mean"], rows, strict=True) if np.isfinite(each[0])][
                        :1
                    ]:
                        _write(axes, arm, at, (0, -side * 9), ha="center", color=TEXT_COLOURS[arm], size=8)
            label_rows(axes, [wrap(name) for name in names])
            axes.set(title=title, ylim=(len(names) - 0.5, -0.65), xmargin=0.12)
            axes.xaxis.set_major_locator(MaxNLocator(4))
            axes.grid(axis="x")

    return draw


def projected_cost(minutes: pd.DataFrame, break_even: float) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        start = minutes.iloc[0]
        for arm in minutes:
            axes.plot(minutes[arm], "-" if arm == ELICITATION else "--", color=COLOURS[arm], linewidth=1.8)
            above = start[arm] == start.max()
            at = minutes.index[len(minutes) // 12]
            _write(
                axes,
                arm,
                (at, minutes[arm][at]),
                (5, 8) if above else (-5, -9),
                ha="left" if above else "right",
                color=TEXT_COLOURS[arm],
                weight="bold",
            )
        if minutes.index[0] <= break_even <= minutes.index[-1]:
            axes.axvline(break_even, color=MUTED, linewidth=0.8)
            _write(
                axes, f"breaks even at about {f.whole(break_even)} items", (break_even, start.max()), (5, 0)
            )
        axes.set(xlabel="Items per participant", ylabel="Minutes per item", xlim=(0, None), ylim=(0, None))
        axes.grid(axis="y")

    return draw


def measured_cost(sessions: pd.DataFrame) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for arm, own in sessions.groupby("arm", sort=False):
            axes.scatter(
                own.labelled,
                own.seconds_per_label / 60,
                24,
                COLOURS[arm],
                marker=MARKERS[arm],
                alpha=0.75,
                linewidths=0,
                label=arm,
            )
        axes.set(xlabel="Items labelled", ylabel="Session minutes per item", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(loc="lower left", ncols=2, handletextpad=0.1)
        axes.grid(axis="y")

    return draw


def flow(top: str, columns: Mapping[str, Sequence[str]]) -> Draw:
    """Boxes from consent down to analysis, in one column for each arm."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(0, len(columns)), ylim=(3.45, -0.4))
        axes.set_axis_off()
        middle = len(columns) / 2

        def box(x: float, y: float, text: str, edge: str) -> None:
            frame = {"boxstyle": "round,pad=0.55", "facecolor": "white", "edgecolor": edge, "linewidth": 1.1}
            axes.text(x, y, text, ha="center", va="center", bbox=frame, linespacing=1.4)

        for place, (arm, boxes) in enumerate(columns.items()):
            x = place + 0.5
            axes.plot([middle, middle, x, x], [0, 0.52, 0.52, len(boxes)], color=MUTED, linewidth=0.8)
            for row, text in enumerate(boxes, 1):
                box(x, row, text, FAINT if row == 2 else COLOURS[arm])
        box(middle, 0, top, MUTED)

    return draw
