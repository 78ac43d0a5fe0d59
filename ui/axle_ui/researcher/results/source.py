"""Choosing whose data a page works on, and narrowing it."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from axle_desktop.workflows.sources import Source
from axle_ui import dialogs

_REAL, _PRACTICE, _PUBLISHED = range(3)


class Box(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page past it mustn't choose anything.


class SourceBox(Box):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._folder: Path | None = None
        self.addItems(["This vault’s sessions", "Its practice sessions", "The published data…"])
        self.activated.connect(self._choose)

    def _choose(self, index: int) -> None:
        self._folder = None
        if index == _PUBLISHED:
            self._folder = dialogs.choose_folder(self, "Choose the published data’s folder")
            self.setCurrentIndex(_PUBLISHED if self._folder else _REAL)
        self.changed.emit()

    @property
    def source(self) -> Source:
        return Source(self.currentIndex() == _PRACTICE, self._folder)


class FilterBox(Box):
    """One of some values, or none of them."""

    def __init__(self, none: str) -> None:
        super().__init__()
        self._none = none
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.offer(())

    def offer(self, values: Iterable[str]) -> None:
        chosen = self.currentData()
        self.clear()
        self.addItem(self._none)
        for value in values:
            self.addItem(value, value)
        self.setCurrentIndex(max(0, self.findData(chosen)))
