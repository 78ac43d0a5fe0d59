"""Choosing whose data a page works on, and narrowing it."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from axle_desktop.progress import Progress
from axle_desktop.published import importing
from axle_desktop.records.dataset import Dataset
from axle_desktop.vault.vault import Vault
from axle_ui import dialogs

_REAL, _PRACTICE, _PUBLISHED = range(3)


class Box(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page past it mustn't choose anything.


class SourceBox(Box):
    changed = Signal()

    def __init__(self, vault: Vault) -> None:
        super().__init__()
        self._vault = vault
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
    def stem(self) -> str:
        """What to begin a file's name with."""
        if self._folder:
            return "published"
        return self._vault.path.stem + "-practice" * (self.currentIndex() == _PRACTICE)

    def reader(self) -> Callable[[Progress], Dataset]:
        """It touches no widget, so it can run in a task."""
        vault, folder, practice = self._vault, self._folder, self.currentIndex() == _PRACTICE
        return lambda progress: importing.dataset(folder, progress) if folder else vault.dataset(practice)

    def state(self) -> object:
        """Equal for as long as the data would be."""
        vault = self._vault
        return self._folder or (
            self.currentIndex(),
            [each.digest for each in vault.sessions.summaries(every_copy=True)],
            vault.ledgers.all(),
            vault.tombstones.all(),
            vault.desk.refusals(),
        )


class FilterBox(Box):
    """One of some values, or all of them."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.offer(())

    def offer(self, values: Iterable[str]) -> None:
        chosen = self.currentData()
        self.clear()
        self.addItem("All")
        for value in values:
            self.addItem(value, value)
        self.setCurrentIndex(max(0, self.findData(chosen)))
