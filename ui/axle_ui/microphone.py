"""The button to speak, with its level meter."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from axle_desktop.errors import AxleError
from axle_desktop.workflows.dictating import Take
from axle_ui import floor, icons
from axle_ui.widgets import Panel, button, meter, row

_POLL_MS = 50


class Microphone(Panel):
    began = Signal()
    news = Signal(object)
    """Carries the take's `News`, many times a second. The last is `over`."""
    refused = Signal(str)
    """There is no microphone. Carries the reason."""

    def __init__(self, speak: str, done: str, begin: Callable[[], Take], *others: QWidget) -> None:
        """`others` stand beside the button."""
        self._captions, self._begin = (speak, done), begin
        self.take: Take | None = None
        self.button, self._meter = button(speak, self.press), meter(speak, 0, 1)
        self.button.setProperty("role", "speak")
        self._meter.setProperty("role", "level")
        super().__init__(row(self.button, *others), self._meter, role="plain")
        self._ticks = QTimer(self, interval=_POLL_MS)
        self._ticks.timeout.connect(self._poll)
        self._show(recording=False)

    def press(self) -> None:
        if self.take:
            self.stop()
            return
        floor.take(self, self.stop)
        try:
            self.take = take = self._begin()
        except AxleError as error:
            self.refused.emit(str(error))
            return
        self.destroyed.connect(lambda: take.stop())
        self._ticks.start()
        self._show(recording=True)
        self.began.emit()

    def stop(self) -> None:
        if self.take:
            self.take.stop()

    def _poll(self) -> None:
        assert self.take is not None
        news = self.take.news()
        if news.over:
            self.take = None
            self._ticks.stop()
        if self.button.property("live") != news.recording or news.over:
            self._show(news.recording)
        self._meter.setValue(round(news.level * self._meter.maximum()))
        self.news.emit(news)

    def _show(self, recording: bool) -> None:
        """While the last words are being written, the meter only shows that it is busy."""
        self.button.setText(self._captions[self.take is not None])
        self.button.setProperty("live", recording)
        self.button.style().polish(self.button)
        icons.adorn(self.button, "check" if self.take else "mic")
        self._meter.setMaximum(1_000 * recording)
        self._meter.setVisible(self.take is not None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()
