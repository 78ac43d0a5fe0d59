"""The host's language, which is apart from any participant's."""

from PySide6 import QtCore
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QComboBox

from axle_desktop import language
from axle_desktop.language import tr
from axle_ui import icons, preferences
from axle_ui.tasks import Task


def direction(right_to_left: bool) -> "QtCore.Qt.LayoutDirection":
    directions = QtCore.Qt.LayoutDirection
    return directions.RightToLeft if right_to_left else directions.LeftToRight


def use(code: str) -> None:
    """Pages that are made from now on are in this language."""
    language.use(code)
    if (right_to_left := language.right_to_left(code)) != QApplication.isRightToLeft():
        QApplication.setLayoutDirection(direction(right_to_left))


class LanguagePicker(QComboBox):
    """Names each language in its own script."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Language"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setIconSize(icons.size())
        self.activated.connect(self._choose)
        Task(self, lambda _: {code: language.name(code) for code in language.offered()}, self._offer)

    def _offer(self, names: dict[str, str]) -> None:
        for code, name in names.items():
            self.addItem(icons.icon("globe"), name, code)
        self.setCurrentIndex(self.findData(language.in_use()))

    def _choose(self) -> None:
        if self.currentData() != language.in_use():
            use(self.currentData())
            preferences.save_host_language()
            self.chosen.emit()
