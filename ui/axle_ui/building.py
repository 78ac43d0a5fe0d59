"""How far the build of the model's runtime has come. It is hidden unless there is one."""

from PySide6.QtCore import QTimer

from axle_desktop.workflows import startup
from axle_ui.widgets import Panel, label, meter


class Building(Panel):
    def __init__(self) -> None:
        self._words, self._bar = label(), meter("", 0, 100)
        super().__init__(self._words, self._bar, role="tinted")
        self.hide()
        self._timer = QTimer(self, interval=1_000)
        self._timer.timeout.connect(self._update)
        QTimer.singleShot(0, self, self._update)

    def _update(self) -> None:
        words, percent = startup.runtime_state()
        self._words.setText(words)
        self._bar.setAccessibleName(words)
        self._bar.setValue((percent or 0) * self._bar.maximum() // 100)
        self._bar.setVisible(percent is not None)
        self.setVisible(bool(words))
        (self._timer.stop if percent is None else self._timer.start)()
