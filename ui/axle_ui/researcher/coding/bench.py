"""A unit on the left and a dimension's codes on the right: the screen of both coding and reconciling."""

from collections.abc import Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from axle_desktop.coding.codebook import KEYS, Code, Kind
from axle_desktop.coding.walk import Walk
from axle_ui.choices import Choice, Tick
from axle_ui.layouts import clear
from axle_ui.researcher.coding.reader import Reader
from axle_ui.researcher.coding.screens import Action, Key, KeyedScreen
from axle_ui.widgets import Card, button, label, row

D = TypeVar("D", bound=Walk)
_TITLES = {
    Kind.RATIONALE: ("Rationale", ""),
    Kind.REFLECTION: ("Reflection", ""),
    Kind.TRANSCRIPT: ("Interview", ""),
    Kind.NARRATIVE: ("Narrative as drafted", "Interview"),
    Kind.CARRYOVER: ("Rationale", "Their narrative"),
}


class Bench(KeyedScreen, Generic[D]):
    def __init__(self, desk: D, under_text: QWidget, extra: Mapping[Key, tuple[str, Action]]) -> None:
        super().__init__(desk)
        self.desk = desk
        self.text, self.beside = Reader("Unit"), Reader("Shown beside the unit")
        left, self._codes = Card(role="plain"), Card(role="plain")
        left.body.addWidget(self.text, 1)
        left.body.addWidget(self.beside, 1)
        left.body.addWidget(under_text)
        self._codes.body.setSpacing(0)
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addWidget(left, 4)
        columns.addWidget(self._codes, 5)
        self.body.addLayout(columns, 1)

        captioned: dict[Key, tuple[str, Action]] = {
            Key.Key_Left: ("← Previous unit", partial(desk.step_unit, -1)),
            Key.Key_Right: ("→ Next unit", partial(desk.step_unit, 1)),
            Key.Key_Up: ("↑ Back", partial(desk.step, -1)),
            Key.Key_Return: ("Enter: On", partial(desk.step, 1)),
            Key.Key_N: ("N: Next open", desk.skip_to_open),
            **extra,
            Key.Key_Backspace: ("Backspace: Undo", self.undo),
        }
        self.commands = {key: action for key, (_, action) in captioned.items()} | {
            Key.Key_Down: partial(desk.step, 1),
            Key.Key_PageDown: partial(self._turn_page, 1),
            Key.Key_PageUp: partial(self._turn_page, -1),
        }
        self.body.addWidget(row(*self.links(captioned.values()), button("Esc: Close", self.leave, "link")))

    def _turn_page(self, by: int) -> None:
        for reader in (self.text, self.beside):
            reader.turn_page(by)

    def heading(self) -> QWidget:
        return label(self.desk.dimension.label, "heading")

    def draw_decision(self) -> None:
        unit, dimension = self.desk.unit, self.desk.dimension
        title, beside = _TITLES[unit.kind]
        self.text.show_parts([("Post", unit.post), (title, unit.text)])
        self.beside.show_parts([(beside, unit.beside)])
        keyed: dict[str, Code] = dict(zip(KEYS, dimension.codes, strict=False))
        self.numbered = {key: partial(self.desk.press, code) for key, code in keyed.items()}
        chosen = self.desk.chosen(unit, dimension)

        if self._codes.isAncestorOf(self.window().focusWidget() or self):
            self.setFocus()
        clear(self._codes.body)
        options = [(code.id, f"{key}   {code.label}", code.definition) for key, code in keyed.items()]
        buttons: list[QAbstractButton]
        if dimension.several:
            buttons = [Tick(text, name in chosen, meaning) for name, text, meaning in options]
            parts = [label(f"{dimension.question} Any number, then Enter.".strip(), "strong"), *buttons]
        else:
            choice = Choice(dimension.question, options)
            choice.choose(next(iter(chosen), None))
            buttons, parts = list(choice.buttons.values()), [choice]
        for each, action in zip(buttons, self.numbered.values(), strict=True):
            each.clicked.connect(lambda *, action=action: self.click(action))
        for widget in (self.heading(), *parts):
            self._codes.body.addWidget(widget)
            widget.show()
        self._codes.body.addStretch()
        self.setAccessibleName(f"{dimension.label}. {dimension.question}")
        self.setAccessibleDescription(". ".join(text for _, text, _ in options))
