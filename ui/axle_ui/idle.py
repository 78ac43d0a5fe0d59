"""Noticing that nobody is at the computer."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

IDLE_SECONDS = 600
_INPUT = {
    QEvent.Type.KeyPress,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseMove,
    QEvent.Type.Wheel,
    QEvent.Type.InputMethod,
    QEvent.Type.TouchBegin,
}


class IdleWatch(QObject):
    """Install it as the event filter of a window's handle."""

    idle = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reset()
        timer = QTimer(self, interval=2_000)
        timer.timeout.connect(self.check)
        timer.start()
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusObjectChanged.connect(self._follow)

    def _follow(self, focused: QObject | None) -> None:
        """An input method's events go straight to what has the focus, and the window never sees them."""
        if focused:
            focused.installEventFilter(self)

    def reset(self) -> None:
        self._since = (time.monotonic(), time.time())

    def check(self) -> None:
        """The wall clock counts too, since a monotonic one may stand still while the lid is shut."""
        if max(time.monotonic() - self._since[0], time.time() - self._since[1]) >= IDLE_SECONDS:
            self.idle.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self.reset()
        return False
