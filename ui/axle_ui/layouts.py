"""Layouts that hold at any text size."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6 import QtCore
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from axle_ui import theme


def line_width(widget: QWidget | None) -> int:
    """A label's text on one line. One that wraps asks for less, and would get a word a line in a row."""
    return widget.fontMetrics().horizontalAdvance(widget.text()) + 4 if isinstance(widget, QLabel) else 0


class Flow(QHBoxLayout):
    """A row that wraps. If it is to stay `whole` and doesn't fit, it becomes a column."""

    def __init__(self, parent: QWidget, *, whole: bool = False) -> None:
        super().__init__(parent)
        self._whole = whole
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(10)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        places = [place for _, place in self._places(1 << 20)]
        return QSize(
            max((each.right() + 1 for each in places), default=0),
            max((each.bottom() + 1 for each in places), default=0),
        )

    def minimumSize(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def maximumSize(self) -> QSize:
        return QLayout.maximumSize(self)

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def setGeometry(self, area: QRect) -> None:
        QLayout.setGeometry(self, area)
        parent = self.parentWidget()
        assert parent is not None
        for item, place in self._places(area.width()):
            if parent.isRightToLeft():  # Not `QStyle.visualRect`, whose import delays the first window.
                place.moveRight(area.width() - 1 - place.left())
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        lines: list[list[tuple[QLayoutItem, QRect]]] = [[]]
        left = 0
        for item in filter(None, map(self.itemAt, range(self.count()))):
            if not item.isEmpty():
                wide = min(max(item.sizeHint().width(), line_width(item.widget())), width)
                high = item.heightForWidth(wide) if item.hasHeightForWidth() else item.sizeHint().height()
                if left and left + wide > width:
                    lines.append([])
                    left = 0
                lines[-1].append((item, QRect(QPoint(left, 0), QSize(wide, high))))
                left += wide + self.spacing()
        if self._whole and len(lines) > 1:
            lines = [[(item, QRect(QPoint(), place.size()))] for line in lines for item, place in line]
        top = 0
        for line in filter(None, lines):
            height = max(place.height() for _, place in line)
            for _, place in line:
                place.moveTop(top + (height - place.height()) // 2)
            top += height + self.spacing()
        return [entry for line in lines for entry in line]


class Column(QScrollArea):
    """One centred column that scrolls, and keeps the focused widget in view. Fill `body`."""

    def __init__(self, width: int, *, margin: int = 24) -> None:
        super().__init__()
        self._width, self._margin = width, margin
        self.setWidgetResizable(True)
        self.setProperty("focusPolicy", "ClickFocus")
        self.content = content = QWidget()
        self.body = QVBoxLayout(content)
        self.body.setSpacing(14)
        self.setWidget(content)
        self.verticalScrollBar().rangeChanged.connect(self._scrolling_changed)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def add(self, *widgets: QWidget, stretch: int = 0) -> None:
        for widget in widgets:
            self.body.addWidget(widget, stretch)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        within = old and new and self.isAncestorOf(old) and self.isAncestorOf(new)
        if new and within and not QApplication.mouseButtons():
            self.ensureWidgetVisible(new, 0, 40)

    def _centre(self, width: int | None = None) -> None:
        side = max(24, ((width or self.width()) - theme.px(self._width)) // 2)
        # The scroll bar takes its room from the margin, so that the column doesn't move when it appears.
        bar = self.verticalScrollBar()
        other = side - (bar.sizeHint().width() if bar.maximum() and not width else 0)
        left, right = (other, side) if self.isRightToLeft() else (side, other)
        self.body.setContentsMargins(left, self._margin, right, self._margin)

    def _scrolling_changed(self) -> None:
        self._centre()

    def fit(self, width: int, most: int) -> None:
        """Be as high as needed, up to `most`. Past that it takes the focus, so that keys can scroll it."""
        self.ensurePolished()
        self._centre(width)  # It is measured without a scroll bar, and then makes room for one again.
        needed = self.body.totalHeightForWidth(width) + 2
        self.setFixedHeight(min(needed, most))
        self._centre()
        policy = QtCore.Qt.FocusPolicy  # Imported by name, `Qt` would slow the first page.
        self.setFocusPolicy(policy.StrongFocus if needed > most else policy.NoFocus)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "body"):
            self._centre()
        super().changeEvent(event)


def bring_into_view(widget: QWidget, *, beside: QWidget) -> None:
    """Scroll to it once it is laid out, if it is in the same column as another widget."""
    holder = widget.parentWidget()
    while holder and not isinstance(holder, Column):
        holder = holder.parentWidget()
    if isinstance(column := holder, Column) and column.isAncestorOf(beside):
        QTimer.singleShot(30, widget, lambda: column.ensureWidgetVisible(widget, 0, 24))


def in_order(layout: QLayout | None) -> Iterator[QWidget]:
    """The widgets on show, each before those that it holds."""
    for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
        widget = item.widget()
        if widget is None:
            yield from in_order(item.layout())
        elif widget.isVisible():
            yield widget
            inner = widget.widget() if isinstance(widget, QScrollArea) else widget
            yield from in_order(inner.layout() if inner else None)


def order_tabs(root: QWidget) -> None:
    """Make Tab follow the layout. Qt's own order is that of creation, which a refreshed page has lost."""
    stops = (each for each in in_order(root.layout()) if not each.focusProxy())
    for first, second in pairwise(
        each for each in stops if each.focusPolicy() != QtCore.Qt.FocusPolicy.NoFocus
    ):
        QWidget.setTabOrder(first, second)


def clear(layout: QLayout) -> None:
    """Remove and destroy a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
