"""The widget that edits each shape of single value."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QTextEdit, QWidget

from axle_desktop.study.fields import Shape, Spec
from axle_ui import theme
from axle_ui.choices import Tick
from axle_ui.layouts import clear
from axle_ui.widgets import Panel

Store = Callable[[Any], object]
Choices = Mapping[str, str]


def control(spec: Spec, value: Any, choices: Choices | None, store: Store) -> QWidget:
    widget: QWidget
    if choices is not None:
        widget = Ticks(value, choices, store) if spec.shape is Shape.LINES else Picker(value, choices, store)
    elif spec.shape is Shape.FLAG:
        widget = tick = Tick(spec.title, value, spec.help)
        tick.toggled.connect(store)
    elif spec.shape in (Shape.WHOLE, Shape.NUMBER):
        widget = _limit(spec, value, store) if spec.optional else _number(spec, value, store)
    elif spec.shape is Shape.PROSE:
        widget = _LongText(value or "", store)
    elif spec.shape is Shape.LINES:
        widget = _LongText("\n".join(value), lambda text: store([x for x in text.split("\n") if x.strip()]))
    else:
        widget = box = QLineEdit(value or "", cursorPosition=0)
        box.textChanged.connect(store)
    _Guard(widget)
    return widget


class _LongText(QTextEdit):
    """Grows with its text, up to a point."""

    def __init__(self, text: str, store: Store) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setPlainText(text)
        # toPlainText() would turn non-breaking spaces into ordinary ones.
        self.textChanged.connect(lambda: store(self.document().toRawText().replace("\u2029", "\n")))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self) -> None:
        self.setFixedHeight(
            min(max(round(self.document().size().height()), theme.px(32)), theme.px(200)) + 20
        )


class _Guard(QObject):
    """Keeps scrolling past a box from changing it, and leaves undo to the editor, which has one history."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        if widget.focusPolicy() == Qt.FocusPolicy.WheelFocus:
            widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        history = isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))
        if history or (event.type() == QEvent.Type.Wheel and not isinstance(watched, QTextEdit)):
            event.ignore()
            return True
        return False


class Picker(QComboBox):
    """One of some ids, each shown by its words."""

    def __init__(self, value: str, choices: Choices, store: Store) -> None:
        super().__init__()
        self._offered: object = None
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.offer(value, choices)
        self.currentIndexChanged.connect(lambda: store(self.currentData()))
        _Guard(self)

    def offer(self, value: str, choices: Choices) -> None:
        with QSignalBlocker(self):
            if self._offered != list(choices.items()):
                self._offered = list(choices.items())
                self.clear()
                for name, words in choices.items():
                    self.addItem(words, name)
            self.setCurrentIndex(self.findData(value))


class Ticks(Panel):
    """Any of some ids, kept in the order in which they were ticked."""

    def __init__(self, value: list[str], choices: Choices, store: Store) -> None:
        super().__init__(role="plain")
        self._store, self._value = store, value
        self._offered: Choices = {}
        self._ticks: dict[str, Tick] = {}
        self.body.setSpacing(0)
        self.offer(value, choices)

    def offer(self, value: list[str], choices: Choices) -> None:
        self._value = value
        if choices != self._offered:
            clear(self.body)
            self._offered, self._ticks = choices, {name: Tick(words) for name, words in choices.items()}
            for name, tick in self._ticks.items():
                tick.clicked.connect(lambda on, name=name: self._ticked(name, on))
                self.body.addWidget(tick)
                tick.show()
            if self._ticks:
                self.setFocusProxy(next(iter(self._ticks.values())))
        for name, tick in self._ticks.items():
            tick.setChecked(name in value)

    def _ticked(self, name: str, on: bool) -> None:
        self._store([each for each in self._value if each != name] + [name] * on)


def _number(spec: Spec, value: Any, store: Store) -> QWidget:
    box: Any = QSpinBox() if spec.shape is Shape.WHOLE else QDoubleSpinBox(singleStep=0.1)
    box.setRange(spec.minimum, spec.maximum)
    box.setValue(value)
    box.setMaximumWidth(theme.px(140))
    box.valueChanged.connect(store)
    widget: QWidget = box
    return widget


def _limit(spec: Spec, value: Any, store: Store) -> QWidget:
    """A number that may be left empty. What isn't one is stored as typed, for the check to report."""

    def read(text: str) -> None:
        number, plain = QLocale.c().toDouble(text) if "," not in text else (0.0, False)
        store(number if plain else text.strip() or None)

    box = QLineEdit(
        f"{value:.15g}" if isinstance(value, int | float) else value or "", placeholderText="None"
    )
    box.setMaximumWidth(theme.px(140))
    box.textChanged.connect(read)
    return box
