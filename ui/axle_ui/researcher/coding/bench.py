"""A unit on the left and a dimension's codes on the right: the screen of both coding and reconciling."""

from collections.abc import Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from axle_desktop.coding.codebook import KEYS, Code
from axle_desktop.workflows.coding import Walk
from axle_ui.choices import Choice, Tick
from axle_ui.item_panel import ItemPanel
from axle_ui.layouts import clear
from axle_ui.researcher.coding.reader import Reader
from axle_ui.researcher.coding.screens import Action, Key, KeyedScreen
from axle_ui.widgets import Panel, button, label, row

W = TypeVar("W", bound=Walk)


class Bench(KeyedScreen, Generic[W]):
    def __init__(self, walk: W, under_text: QWidget, extra: Mapping[Key, tuple[str, Action]]) -> None:
        super().__init__(walk)
        self.walk = walk
        self.text, self.beside = Reader("Unit"), Reader("Shown beside the unit")
        left, self._codes = Panel(role="plain"), Panel(role="plain")
        self._media, self._media_of = Panel(role="plain"), ""
        left.body.addWidget(self._media)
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
            Key.Key_Left: ("← Previous unit", partial(walk.step_unit, -1)),
            Key.Key_Right: ("→ Next unit", partial(walk.step_unit, 1)),
            Key.Key_Up: ("↑ Back", partial(walk.step, -1)),
            Key.Key_Return: ("Enter: Next question", partial(walk.step, 1)),
            Key.Key_N: ("N: Next unanswered", walk.skip_to_open),
            **extra,
            Key.Key_Backspace: ("Backspace: Undo", self.undo),
        }
        self.commands = {key: action for key, (_, action) in captioned.items()} | {
            Key.Key_Down: partial(walk.step, 1),
            Key.Key_PageDown: partial(self._turn_page, 1),
            Key.Key_PageUp: partial(self._turn_page, -1),
        }
        self.body.addWidget(row(*self.links(captioned.values()), button("Esc: Close", self.leave, "link")))

    def _turn_page(self, by: int) -> None:
        for reader in (self.text, self.beside):
            reader.turn_page(by)

    def heading(self) -> QWidget:
        return label(self.walk.dimension.label, "heading")

    def _draw_media(self) -> None:
        """Only for a new unit, so that a sound plays on from one code to the next."""
        if self._media_of != self.walk.unit.id:
            self._media_of = self.walk.unit.id
            clear(self._media.body)
            if media := self.walk.media:
                self._media.body.addWidget(ItemPanel(*media))
            self._media.setVisible(bool(media))

    def draw_decision(self) -> None:
        self._draw_media()
        unit, dimension = self.walk.unit, self.walk.dimension
        kind = self.walk.kind
        self.text.show_parts(
            [("Before the item", unit.context), ("Item", unit.post), (kind.title, unit.text)]
        )
        self.beside.show_parts([(kind.beside, unit.beside)])
        keyed: dict[str, Code] = dict(zip(KEYS, dimension.codes, strict=False))
        self.numbered = {key: partial(self.walk.press, code) for key, code in keyed.items()}
        chosen = self.walk.chosen(unit, dimension)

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
