"""The look that all figures share, and their rendering as SVG, PDF and PNG."""

import io
import textwrap
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from axle_desktop import display
from axle_desktop.report.parts import Chart

WIDTH, COLUMN_WIDTH = 7.2, 3.5
"""In inches: a journal's page of 183 mm, and one column of 89 mm."""
INK, MUTED, FAINT = "#1d2733", "#5a6572", "#d9dee4"
# By an arm's place in the study. After Okabe and Ito; neighbours differ in lightness and shape, for grey.
COLOURS = ("#0065a0", "#e69f00", "#1d2733", "#8ccbee", "#b34700", "#d9a3c1")
TEXT_COLOURS = ("#0065a0", "#935f00", "#1d2733", "#2b6f94", "#b34700", "#96406f")
_MARKERS = "os^DvP"
_LINES = ("-", "--", ":", "-.", (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
_HATCHES = ("", "", "/////", "", "xxxx", "....")
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#000000")

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "svg.hashsalt": "axle",
    "pdf.fonttype": 42,
    "hatch.linewidth": 0.7,
}
_STYLE_LOCK = threading.Lock()


@dataclass(frozen=True)
class Look:
    """How an arm is drawn."""

    colour: str
    text: str
    marker: str
    line: Any
    hatch: str


def look(arms: Iterable[str], arm: str) -> Look:
    place = list(arms).index(arm) % len(COLOURS)
    return Look(COLOURS[place], TEXT_COLOURS[place], _MARKERS[place], _LINES[place], _HATCHES[place])


@cache
def _family(font: Path) -> str:
    font_manager.fontManager.addfont(font)
    return font_manager.fontManager.ttflist[-1].name


def render(chart: Chart, kinds: Sequence[str], dpi: float = 220, *, column: bool = False) -> list[bytes]:
    """The chart in each kind of file: `svg`, `pdf` or `png`. With `column`, at the width of one column."""
    size = (COLUMN_WIDTH, chart.column_height or chart.height) if column else (WIDTH, chart.height)
    with _STYLE_LOCK, matplotlib.rc_context(_STYLE):
        figure = Figure(size, layout="constrained")
        chart.draw(figure)
        for text in figure.findobj(Text):
            if others := display.fonts_for(text.get_text()):
                text.set_fontfamily(["DejaVu Sans", *map(_family, others)])
        return [_save(figure, kind, dpi) for kind in kinds]


def _save(figure: Figure, kind: str, dpi: float) -> bytes:
    out = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    figure.savefig(out, format=kind, dpi=dpi, metadata=undated.get(kind))
    figure.set_layout_engine(None)  # Laying out is most of the work, and once serves every kind of file.
    return out.getvalue()


def wrap(label: str, width: int = 20) -> str:
    """A study's own label, which may be of any length, in two lines at most."""
    return textwrap.fill(label, width, max_lines=2, placeholder="…")
