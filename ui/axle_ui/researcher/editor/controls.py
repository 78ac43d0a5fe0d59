"""The widget that edits each kind of single value."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QTextEdit, QWidget

from axle_desktop.study.design import CRITERIA
from axle_desktop.study.fields import Kind, Spec
from axle_ui import theme
from axle_ui.choices import Tick
from axle_ui.widgets import Card

Store = Callable[[Any], None]


def control(spec: Spec, value: Any, choices: Sequence[str], store: Store) -> QWidget:
    match spec.kind:
        case Kind.FLAG:
            tick = Tick(spec.title, value, spec.help)
            tick.toggled.connect(store)
            return tick
        case Kind.TICKS:
            return _ticks(spec, value, store)
        case Kind.WHOLE | Kind.NUMBER:
            return _number(spec, value, store)
        case Kind.PROSE:
            return _Passage(value, store)
        case Kind.LINES:
            return _Passage("\n".join(value), lambda text: store([x for x in text.split("\n") if x.strip()]))
    return _picker(value, choices, store) if choices else _line(value, store)


class _Passage(QTextEdit):
    """Grows with its text, up to a point."""

    def __init__(self, text: str, store: Store) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setPlainText(text)
        # toPlainText() would turn non-breaking spaces into ordinary ones.
        self.textChanged.connect(lambda: store(self.document().toRawText().replace("\u2029", "\n")))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self) -> None:
        self.setFixedHeight(
            min(max(round(self.document().size().height()), theme.px(50)), theme.px(200)) + 20
        )


class _NoWheel(QObject):
    """Scrolling past a box mustn't change the study."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        widget.setMaximumWidth(theme.px(300))
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return wheel


def _line(value: str, store: Store) -> QLineEdit:
    box = QLineEdit(value, cursorPosition=0)
    box.textChanged.connect(store)
    return box


def _picker(value: str, choices: Sequence[str], store: Store) -> QComboBox:
    box = QComboBox()
    box.addItems(list(dict.fromkeys([*choices, value])))
    box.setCurrentText(value)
    box.currentTextChanged.connect(store)
    _NoWheel(box)
    return box


def _number(spec: Spec, value: Any, store: Store) -> QWidget:
    box: Any = QSpinBox() if spec.kind is Kind.WHOLE else QDoubleSpinBox(singleStep=0.1)
    box.setRange(spec.minimum, spec.maximum)
    box.setValue(value)
    box.valueChanged.connect(store)
    _NoWheel(box)
    return box


def _ticks(spec: Spec, value: list[str], store: Store) -> QWidget:
    ticks = {option: Tick(option, option in value, CRITERIA.get(option, "")) for option in spec.options}
    card = Card(*ticks.values(), role="plain")
    card.body.setSpacing(0)
    card.setFocusProxy(ticks[spec.options[0]])
    for tick in ticks.values():
        tick.toggled.connect(lambda: store([option for option, each in ticks.items() if each.isChecked()]))
    return card
