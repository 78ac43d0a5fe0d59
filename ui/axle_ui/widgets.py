"""The small parts that every page is made of. All text in them is plain text."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6 import QtCore, QtGui
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from axle_desktop.display import laid_out
from axle_ui import icons, theme
from axle_ui.layouts import Flow, bring_into_view

_ROOMY = 1.3
LabelRole = Literal[
    "", "title", "heading", "strong", "large", "quiet", "hint", "problem", "code", "notice", "warning"
]


class Label(QLabel):
    """Shows any text whole, in its own direction."""

    _text = ""

    def setText(self, text: str) -> None:
        self._text = text
        super().setText(laid_out(text))

    def text(self) -> str:
        return self._text


def label(text: str = "", role: LabelRole = "", *, wrap: bool = True) -> QLabel:
    widget = Label()
    widget.setProperty("textFormat", "PlainText")
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(1)  # One very long word mustn't widen the page.
    return widget


def say(widget: QLabel, text: str) -> None:
    """Show a message in a label, or hide the label when there is none."""
    widget.setText(text)
    widget.setVisible(bool(text))
    if text and isinstance(pressed := widget.window().focusWidget(), QPushButton):
        bring_into_view(widget, beside=pressed)


def message(role: LabelRole = "problem") -> QLabel:
    """A label that stays hidden until `say` gives it words."""
    widget = label("", role)
    widget.hide()
    return widget


class Button(QPushButton):
    def setText(self, text: str) -> None:
        super().setText(text.replace("&", "&&"))

    def enterEvent(self, event: "QtGui.QEnterEvent") -> None:
        self.setCursor(QtCore.Qt.CursorShape.PointingHandCursor)
        super().enterEvent(event)

    def mouseDoubleClickEvent(self, event: "QtGui.QMouseEvent") -> None:
        """The second half of a double click mustn't press the next page's button, in the same place."""
        if self.property("role") not in ("primary", "start"):
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: "QtGui.QKeyEvent") -> None:
        if event.key() not in (QtCore.Qt.Key.Key_Return, QtCore.Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(
    text: str,
    action: Callable[[], object],
    role: Literal["", "primary", "start", "tile", "link", "danger"] = "",
    icon: str = "",
) -> Button:
    widget = Button()
    widget.setText(text)
    widget.setProperty("role", role)
    if icon:
        icons.adorn(widget, icon)
    widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    widget.clicked.connect(lambda: action())
    return widget


def size_buttons(owner: QWidget, smaller: str, larger: str) -> list[Button]:
    """Two buttons for the text size, with the usual keys for zooming."""
    keys, sizers = QtGui.QKeySequence.StandardKey, []
    for sign, name, steps, key in (("A−", smaller, -1, keys.ZoomOut), ("A+", larger, 1, keys.ZoomIn)):
        sizers.append(sizer := button(sign, partial(theme.resize_text, steps), "link"))
        sizer.setAccessibleName(name)
        QtGui.QShortcut(key, owner, sizer.click)
    return sizers


def line(name: str, text: str = "", *, secret: bool = False) -> QLineEdit:
    """A one-line field; `name` is what a screen reader calls it."""
    widget = QLineEdit(text)
    widget.setAccessibleName(name)
    if secret:
        widget.setEchoMode(QLineEdit.EchoMode.Password)
    return widget


def row(*widgets: QWidget) -> QWidget:
    """Side by side, wrapping when they don't fit."""
    holder = QWidget()
    layout = Flow(holder)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


class Panel(QFrame):
    """A box of widgets, one under another. Fill `body`."""

    def __init__(self, *widgets: QWidget, role: Literal["boxed", "tinted", "plain"] = "boxed") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.body = QVBoxLayout(self)
        margin = 0 if role == "plain" else 16
        self.body.setContentsMargins(margin, margin, margin, margin)
        self.body.setSpacing(8)
        for widget in widgets:
            self.body.addWidget(widget)


def field(name: str, widget: QWidget, hint: str = "") -> Panel:
    """A widget under its name."""
    widget.setAccessibleName(name)
    return Panel(label(name, "strong"), *([label(hint, "quiet")] if hint else []), widget, role="plain")


def meter(name: str, done: float, total: float) -> QProgressBar:
    """A bar that shows how much of something is done."""
    bar = QProgressBar(maximum=1_000, value=round(1_000 * min(done / total, 1)) if total else 0)
    bar.setAccessibleName(name)
    return bar


def beside(first: QWidget, *others: QWidget) -> QWidget:
    """In one line, in which the first takes the room that is left. In large text, several others go below."""
    if len(others) > 1 and theme.scale() > _ROOMY:
        return Panel(first, row(*others), role="plain")
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(12)
    layout.addWidget(first, 1)
    for widget in others:
        layout.addWidget(widget)
    return holder


def columns(*widgets: QWidget, most: int = 3) -> QWidget:
    """In columns of one width; in fewer when the text is large."""
    holder, across = QWidget(), max(min(int(most / theme.scale()), len(widgets)), 1)
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(24)
    for number, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(number, across), QtCore.Qt.AlignmentFlag.AlignBottom)
        grid.setColumnStretch(number % across, 1)
    return holder
