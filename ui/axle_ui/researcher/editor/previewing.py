"""Any page of the study, as each arm will see it."""

from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from axle_desktop.study.schema import Study
from axle_ui import theme
from axle_ui.layouts import clear
from axle_ui.participant import preview
from axle_ui.widgets import Card, field, row

T = TypeVar("T", bound=str)


class Preview(Card):
    def __init__(self, study: Study, chosen: dict[str, str]) -> None:
        """`chosen` keeps the arm, scenario and page from one look to the next."""
        super().__init__(role="plain")
        self._study, self._chosen = study, chosen
        self._boxes = {name: QComboBox() for name in ("Arm", "Scenario", "Page")}
        self._frame = Card()
        self._frame.body.setContentsMargins(2, 2, 2, 2)
        self._frame.setMinimumHeight(theme.px(640))
        for name, box in self._boxes.items():
            box.setMinimumWidth(theme.px(190))
            box.currentTextChanged.connect(lambda text, name=name: self._choose(name, text))
        self.body.addWidget(row(*(field(name, box) for name, box in self._boxes.items())))
        self.body.addWidget(self._frame)
        self._show()

    def _choose(self, name: str, text: str) -> None:
        self._chosen[name] = text
        self._show()

    def _offer(self, name: str, options: list[T]) -> T:
        box = self._boxes[name]
        index = next((index for index, each in enumerate(options) if each == self._chosen.get(name)), 0)
        with QSignalBlocker(box):
            box.clear()
            box.addItems([str(option) for option in options])
            box.setCurrentIndex(index)
        return options[index]

    def _show(self) -> None:
        design = self._study.design
        arm = self._offer("Arm", list(design.arms))
        scenario = self._offer("Scenario", [scenario.id for scenario in design.scenarios])
        stage = self._offer("Page", list(preview.stages(self._study, arm)))
        clear(self._frame.body)
        self._frame.body.addWidget(preview.page(self._study, arm, scenario, stage))
