"""Buttons to play, pause and replay a sound."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar

from axle_desktop.errors import AxleError
from axle_desktop.study.wording import Items
from axle_desktop.workflows.showing import Playback
from axle_ui import floor
from axle_ui.widgets import Panel, button, label, message, row, say


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


class Player(Panel):
    began = Signal()
    """The sound has begun to play from its start."""

    def __init__(self, playback: Playback, description: str, words: Items) -> None:
        self._playback, self._description, self._words = playback, description, words
        self._toggle, self._again = (
            button(words.play, self._play_or_pause),
            button(words.replay, self._replay),
        )
        self._time, self._problem = label("", "quiet", wrap=False), message("warning")
        self._time.setProperty("aloud", "")
        self._bar = QProgressBar(maximum=1_000)
        self._bar.setAccessibleName(words.play)
        super().__init__(row(self._toggle, self._again, self._time), self._bar, self._problem, role="plain")
        self._toggle.setAccessibleDescription(description)
        self._ticks = QTimer(self, interval=100)
        self._ticks.timeout.connect(self._show)
        self.destroyed.connect(playback.pause)
        self._show()

    def _play_or_pause(self) -> None:
        if self._playback.playing:
            self._pause()
            return
        floor.take(self, self._pause)
        at_start = not self._playback.position
        try:
            self._playback.play()
        except AxleError:
            say(self._problem, f"{self._words.no_speaker}\n{self._description}".strip())
            return
        say(self._problem, "")
        self._ticks.start()
        self._show()
        if at_start:
            self.began.emit()

    def _pause(self) -> None:
        self._playback.pause()
        self._show()

    def _replay(self) -> None:
        self._playback.rewind()
        self._play_or_pause()

    def _show(self) -> None:
        playback = self._playback
        if playback.ended:
            playback.rewind()
        if not playback.playing:
            self._ticks.stop()
        self._toggle.setText(self._words.pause if playback.playing else self._words.play)
        self._time.setText(f"{clock(playback.position)} / {clock(playback.seconds)}")
        self._bar.setValue(round(1_000 * playback.position / playback.seconds))

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()
