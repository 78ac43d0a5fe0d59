"""The drawings. Each takes the numbers and returns a function that draws them on a figure of any width."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from axle_desktop.analysis.findings import Estimate
from axle_desktop.analysis.tables import Pair
from axle_desktop.report import formats as f
from axle_desktop.report.charts import FAINT, INK, MUTED, SERIES, WIDTH, look, wrap

Draw = Callable[[Figure], None]
Arms = Mapping[str, str]
"""Captions by id, in the study's order, which decides each arm's look."""
_ITEMS_NAMED = 6


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """One labelled row for each, from the top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _write(axes: Axes, text: str, at: tuple[float, float], offset: tuple[float, float], **style: Any) -> None:
    axes.annotate(text, at, offset, textcoords="offset points", **{"va": "center", **style})


def _narrow(figure: Figure) -> bool:
    return figure.get_figwidth() < WIDTH


def _panels(figure: Figure, heights: Sequence[float], across: int, **shared: Any) -> list[Axes]:
    """One for each height: several across a page, or one under another in a column."""
    across = 1 if _narrow(figure) else min(across, len(heights))
    rows = [max(heights[start : start + across]) for start in range(0, len(heights), across)]
    grid = list(figure.subplots(len(rows), across, squeeze=False, height_ratios=rows, **shared).ravel())
    for spare in grid[len(heights) :]:
        spare.remove()
    return grid[: len(heights)]


def _key(figure: Figure, axes: Sequence[Axes]) -> None:
    """Name the arms above the figure, where their marks are too close to be labelled one by one."""
    named = {
        label: handle
        for each in axes
        for handle, label in zip(*each.get_legend_handles_labels(), strict=True)
    }
    if len(named) > 1:
        figure.legend(
            named.values(),
            named,
            loc="outside upper center",
            ncols=2 if _narrow(figure) and len(named) > 3 else 6,
            columnspacing=1,
            handletextpad=0.4,
        )


def effects(rows: Mapping[str, Estimate], first: str, second: str) -> Draw:
    def draw(figure: Figure) -> None:
        axes, narrow = figure.subplots(), _narrow(figure)
        label_rows(
            axes,
            ["\n".join(wrap(line, 22 if narrow else 40) for line in title.splitlines()) for title in rows],
        )
        axes.axvline(0, color=MUTED, linewidth=0.8)
        for row, each in enumerate(rows.values()):
            axes.plot([each.low, each.high], [row, row], color=INK, linewidth=1.4)
            axes.plot(each.value, row, "o", color=INK, markersize=5.5)
            if not narrow:
                axes.text(
                    1.02,
                    row,
                    f"{f.number(each.value)}  ({f.interval(each)})",
                    transform=axes.get_yaxis_transform(),
                    va="center",
                )
        reach = 0.1 + np.nanmax(np.abs([(each.low, each.high) for each in rows.values()]))
        axes.set(xlim=(-reach, reach), xlabel="Difference, in standard deviations")
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        gap = "\n" if narrow else " "
        axes.set_title(f"← higher in{gap}{wrap(second, 16)}", size=8, weight="normal")
        axes.set_title(f"higher in{gap}{wrap(first, 16)} →", loc="right", size=8, weight="normal")

    return draw


def shares(panels: Mapping[str, pd.DataFrame], arms: Arms) -> Draw:
    """Each panel is a frame of shares, with a row for each answer and a column for each arm."""

    def draw(figure: Figure) -> None:
        grid = _panels(figure, [len(each) + 0.6 for each in panels.values()], 2)
        width = 22 if len(panels) > 1 or _narrow(figure) else 36
        for axes, (title, share) in zip(grid, panels.items(), strict=True):
            step = 0.8 / share.shape[1]
            for place, arm in enumerate(share):
                own, rows = look(arms, arm), np.arange(len(share)) + (place - (share.shape[1] - 1) / 2) * step
                bars = axes.barh(
                    rows,
                    share[arm],
                    step * 0.92,
                    color=own.colour,
                    hatch=own.hatch,
                    edgecolor="white",
                    linewidth=0,
                )
                named = f"  {wrap(arms[arm], 30)}" * (len(arms) > 1)
                labels = [f.percent(value) + named * (not row) for row, value in enumerate(share[arm])]
                axes.bar_label(bars, labels, padding=3, color=own.text, size=7.5)
            label_rows(axes, [wrap(label, width) for label in share.index])
            axes.set(
                title=wrap(title, width + (0 if _narrow(figure) else 6)),
                xticks=[],
                xlim=(0, max(1.2 * share.max(axis=None), 2 * share.iloc[0].max(), 0.1)),
            )
            axes.spines["bottom"].set_visible(False)

    return draw


def boxes(panels: Mapping[str, pd.Series], arms: Arms) -> Draw:
    """Each panel holds one value a person, indexed by arm."""

    def draw(figure: Figure) -> None:
        for axes, (title, values) in zip(_panels(figure, [1] * len(panels), 2), panels.items(), strict=True):
            for row, arm in enumerate(arms):
                low, lower, middle, upper, high = values[values.index == arm].quantile(
                    [0.05, 0.25, 0.5, 0.75, 0.95]
                )
                axes.plot([low, high], [row, row], color=MUTED, linewidth=0.9, zorder=1)
                axes.barh(row, upper - lower, 0.55, lower, color=look(arms, arm).colour, zorder=2)
                axes.plot(middle, row, "o", color="white", markeredgecolor=INK, markersize=5, zorder=3)
            label_rows(axes, [wrap(name) for name in arms.values()])
            axes.use_sticky_edges = False
            axes.set_title(wrap(title, 34))
            axes.grid(axis="x")

    return draw


def entropy(items: pd.DataFrame, pair: Pair, arms: Arms, answers: int) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        y, x = (items[f"entropy_{arm}"] for arm in pair)
        limits = (min(x.min(), y.min()) - 0.2, np.log2(answers) + 0.12)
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
        first, second = (f"Entropy in {wrap(arms[arm], 30)} (bits)" for arm in pair)
        axes.set(xlim=limits, ylim=limits, aspect=1, xlabel=second, ylabel=first)
        if len(drawn) > 1 and _narrow(figure):
            figure.legend(
                drawn.values(),
                drawn,
                loc="outside lower center",
                ncols=3,
                handletextpad=0.1,
                columnspacing=0.5,
            )
        elif len(drawn) > 1:
            axes.legend(
                drawn.values(), drawn, loc="center left", bbox_to_anchor=(1.02, 0.5), handletextpad=0.1
            )

    return draw


def domains(frame: pd.DataFrame, titles: Mapping[str, str], arms: Arms) -> Draw:
    def draw(figure: Figure) -> None:
        names, grid = list(dict.fromkeys(frame.domain)), _panels(figure, [1] * len(titles), 3, sharey=True)
        for axes, (measure, title) in zip(grid, titles.items(), strict=True):
            for place, arm in enumerate(arms):
                own, style = frame[(frame.measure == measure) & (frame.arm == arm)], look(arms, arm)
                rows = own.domain.map(names.index) + (place - (len(arms) - 1) / 2) * 0.6 / len(arms)
                axes.errorbar(own["mean"], rows, xerr=own.se.fillna(0), color=style.colour, linestyle="none")
                axes.plot(
                    own["mean"], rows, style.marker, color=style.colour, markersize=4.5, label=wrap(arms[arm])
                )
            label_rows(axes, [wrap(name) for name in names])
            axes.set(title=wrap(title, 24), xmargin=0.12)
            axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axes.grid(axis="x")
        _key(figure, grid)

    return draw


def recruitment(panels: Mapping[str, pd.DataFrame], arms: Arms) -> Draw:
    """Each panel holds sessions, with their `arm` and `date`."""

    def draw(figure: Figure) -> None:
        grid = _panels(figure, [1] * len(panels), 3, sharex=True, sharey=True)
        days = pd.to_datetime(pd.concat([each.date for each in panels.values()]))
        every = pd.date_range(days.min() - pd.Timedelta(days=1), days.max() + pd.Timedelta(days=1))
        for axes, (title, sessions) in zip(grid, panels.items(), strict=True):
            for arm, name in arms.items():
                counts = (
                    pd.to_datetime(sessions.date[sessions.arm == arm])
                    .value_counts()
                    .reindex(every, fill_value=0)
                )
                own = look(arms, arm)
                axes.step(
                    every,
                    counts.cumsum(),
                    where="post",
                    color=own.colour,
                    linestyle=own.line,
                    label=wrap(name),
                )
            locator = dates.AutoDateLocator(minticks=2, maxticks=5)
            axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.set(title=title, ylabel="Participants" * axes.get_subplotspec().is_first_col())  # type: ignore[union-attr]
            axes.grid(axis="y")
        _key(figure, grid)

    return draw


def projected_cost(minutes: pd.DataFrame, arms: Arms, break_even: float) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for arm in minutes:
            own = look(arms, arm)
            axes.plot(
                minutes[arm], linestyle=own.line, color=own.colour, linewidth=1.8, label=wrap(arms[arm])
            )
        if minutes.index[0] <= break_even <= minutes.index[-1]:
            axes.axvline(break_even, color=MUTED, linewidth=0.8)
            _write(
                axes,
                f"breaks even at\nabout {f.whole(break_even)} items",
                (break_even, minutes.max(axis=None)),
                (5, 0),
                va="top",
            )
        axes.set(xlabel="Items per participant", ylabel="Minutes per item", xlim=(0, None), ylim=(0, None))
        axes.grid(axis="y")
        _key(figure, [axes])

    return draw


def measured_cost(sessions: pd.DataFrame, arms: Arms) -> Draw:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for arm, name in arms.items():
            rows, own = sessions[sessions.arm == arm], look(arms, arm)
            axes.scatter(
                rows.labelled,
                rows.seconds_per_label / 60,
                24,
                own.colour,
                marker=own.marker,
                alpha=0.75,
                linewidths=0,
                label=wrap(name),
            )
        axes.set(xlabel="Items labelled", ylabel="Session minutes per item", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
        _key(figure, [axes])

    return draw


def power(curves: pd.DataFrame, wanted: float) -> Draw:
    """`curves` has a row for each sample size and a column for each test."""

    def draw(figure: Figure) -> None:
        axes, named = figure.subplots(), {name: name for name in curves}
        for name in curves:
            own = look(named, name)
            axes.plot(
                curves[name],
                linestyle=own.line,
                marker=own.marker,
                markersize=3.5,
                color=own.colour,
                label=name,
            )
        axes.axhline(wanted, color=MUTED, linewidth=0.8)
        axes.set(xlabel="Participants, in all arms together", ylabel="Power", xlim=(0, None), ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="best")
        axes.grid(axis="y")

    return draw


def flow(top: str, columns: Mapping[str, Sequence[str]], arms: Arms) -> Draw:
    """Boxes from the top down to analysis, in one column for each arm."""

    def draw(figure: Figure) -> None:
        axes, middle = figure.subplots(), len(columns) / 2
        heights = [
            top.count("\n") + 1,
            *(max(each[row].count("\n") + 1 for each in columns.values()) for row in range(3)),
        ]
        bottoms = np.cumsum(np.array(heights) + 2.2)
        centres = bottoms - np.array(heights) / 2 - 1.1
        axes.set(xlim=(0, len(columns)), ylim=(bottoms[-1], 0))
        axes.set_axis_off()
        size = min(8.5, 5.2 * figure.get_figwidth() / len(columns))

        def box(x: float, y: float, text: str, edge: str) -> None:
            frame = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": edge, "linewidth": 1.1}
            axes.text(x, y, text, ha="center", va="center", bbox=frame, linespacing=1.3, size=size)

        for place, (arm, texts) in enumerate(columns.items()):
            x = place + 0.5
            axes.plot(
                [middle, middle, x, x],
                [centres[0], bottoms[0], bottoms[0], centres[-1]],
                color=MUTED,
                linewidth=0.8,
            )
            for row, text in enumerate(texts, 1):
                box(x, centres[row], text, FAINT if row == 2 else look(arms, arm).colour)
        box(middle, centres[0], top, MUTED)

    return draw
