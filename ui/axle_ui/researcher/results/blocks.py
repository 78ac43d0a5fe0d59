"""The report's parts as widgets."""

from collections.abc import Mapping
from typing import assert_never

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from axle_desktop.report.parts import Block, Chart, Finding, Heading, Paragraph
from axle_desktop.report.parts import Table as TablePart
from axle_ui import theme
from axle_ui.table import Table
from axle_ui.widgets import Panel, label

_WIDEST = 860


class Picture(QWidget):
    """A figure, as wide as there is room for. It keeps its white ground in the dark theme."""

    def __init__(self, png: bytes, description: str) -> None:
        super().__init__()
        self.pixmap = QPixmap()
        self.pixmap.loadFromData(png)
        self.setAccessibleName(description)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _fitted(self, width: int) -> QSize:
        width = min(width, theme.px(_WIDEST))
        return QSize(width, width * self.pixmap.height() // self.pixmap.width())

    def heightForWidth(self, width: int) -> int:
        return self._fitted(width).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._fitted(self.width())
        scaled = self.pixmap.scaled(
            size * self.devicePixelRatio(), mode=Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(self) as painter:
            painter.drawPixmap(
                QRect((self.width() - size.width()) // 2, 0, size.width(), size.height()), scaled
            )


def widget(block: Block, pictures: Mapping[str, bytes]) -> QWidget:
    """`pictures` holds each chart's PNG, by name."""
    match block:
        case Paragraph():
            return label(block.text, "warning" if block.style == "warning" else "")
        case Heading():
            return label(block.text, "heading")
        case Finding():
            return Panel(
                label(block.headline, "strong"), *_said(block.evidence), *_said(block.caveat, quiet=True)
            )
        case Chart():
            return Panel(Picture(pictures[block.name], block.description), label(block.caption, "quiet"))
        case TablePart():
            table = Table(block.caption, [name.replace("|", "\n") for name in block.shown], most_rows=12)
            table.fill(list(block.shown.itertuples(index=False)))
            table.setFixedHeight(table.height() + theme.px(24))  # Headings take two lines.
            return Panel(label(block.caption, "strong"), table, *_said(block.note, quiet=True), role="plain")
    assert_never(block)


def _said(text: str, *, quiet: bool = False) -> list[QWidget]:
    return [label(text, "quiet" if quiet else "")] if text else []
