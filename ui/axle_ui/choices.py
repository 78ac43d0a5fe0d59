"""Radio buttons and check boxes whose text wraps, which Qt's own can't do."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QRadioButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from axle_ui import theme
from axle_ui.layouts import Flow, line_width
from axle_ui.widgets import Panel, label

if TYPE_CHECKING:
    _Base = QAbstractButton
else:
    _Base = object


class _Wrapping(_Base):
    _PADDING = 12
    """It makes one line of text a target of 44 px."""

    def _fill(self, text: str, meaning: str = "", wrap: bool = True) -> None:
        self.setAccessibleName(text)
        self.setAccessibleDescription(meaning)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        words = Panel(label(text, "strong" if meaning else "", wrap=wrap), role="plain")
        words.body.setSpacing(0)
        if meaning:
            words.body.addWidget(label(meaning, "quiet"))
        self._gap = QWidget()
        self._gap.setFixedWidth(theme.px(16) + 12)
        self._row = QHBoxLayout(self)
        padding = self._PADDING // (2 if meaning else 1)
        self._row.setContentsMargins(8, padding, 8, padding)
        self._row.setSpacing(0)
        for widget in (self._gap, words):
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._row.addWidget(widget)
        self._align()

    def _align(self) -> None:
        """Beside its button, even if the text runs the other way or, as "18–29" does, has no direction."""
        side = Qt.AlignmentFlag.AlignRight if self.isRightToLeft() else Qt.AlignmentFlag.AlignLeft
        for each in self.findChildren(QLabel):
            each.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)

    def sizeHint(self) -> QSize:
        width = self._gap.width() + max(map(line_width, self.findChildren(QLabel))) + 16
        return QSize(width, max(self._row.heightForWidth(width), self._row.minimumSize().height()))

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def hitButton(self, position: QPoint) -> bool:
        return True

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_gap"):
            self._gap.setFixedWidth(theme.px(16) + 12)
        elif event.type() == QEvent.Type.LayoutDirectionChange:
            self._align()
        super().changeEvent(event)


class Tick(_Wrapping, QCheckBox):
    def __init__(self, text: str, checked: bool = False, meaning: str = "") -> None:
        super().__init__()
        self._fill(text, meaning)
        self.setChecked(checked)


class _Radio(_Wrapping, QRadioButton):
    def __init__(self, text: str, meaning: str, wrap: bool) -> None:
        super().__init__()
        self._fill(text, meaning, wrap)


class Choice(QWidget):
    """A question with one answer. Each option is (value, label) or (value, label, meaning)."""

    changed = Signal()

    def __init__(
        self, question: str, options: Iterable[tuple[Any, ...]], *, across: bool = False, whole: bool = False
    ) -> None:
        super().__init__()
        self.setAccessibleName(question)
        self.buttons: dict[Any, QRadioButton] = {}
        self._group = QButtonGroup(self)
        holder = QWidget()
        inner = Flow(holder, whole=whole) if across else QVBoxLayout(holder)
        inner.setContentsMargins(0, 0, 0, 0)
        inner.setSpacing(4 if across else 0)
        for value, text, *meaning in options:
            self.buttons[value] = radio = _Radio(text, "".join(meaning), wrap=not across)
            self._group.addButton(radio)
            inner.addWidget(radio)
        self.body = outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(label(question, "strong"))
        outer.addWidget(holder)
        self._group.buttonToggled.connect(self._toggled)
        if self.buttons:
            self.setFocusProxy(next(iter(self.buttons.values())))

    def _toggled(self, radio: QAbstractButton, checked: bool) -> None:
        if checked:
            self.changed.emit()

    @property
    def value(self) -> Any:
        return next((value for value, radio in self.buttons.items() if radio.isChecked()), None)

    def choose(self, value: Any) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)
