"""Saving what is typed, as it is typed, without holding up the keys."""

from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from axle_desktop.session.engine import Engine
from axle_ui.participant.base import SessionPage
from axle_ui.tasks import Task

_IDLE_TICKS = 10


class DraftKeeper(QObject):
    """Once a second it reads the page's stopwatch, and saves the page if it has changed."""

    def __init__(self, screen: QWidget, engine: Engine) -> None:
        super().__init__(screen)
        self._screen, self._engine = screen, engine
        self._page: SessionPage | None = None
        self._name = ""
        self._saved: dict[str, Any] = {}
        self._ticks = 0
        self._saving = False
        timer = QTimer(self, interval=1_000)
        timer.timeout.connect(self.tick)
        timer.start()

    def watch(self, page: SessionPage | None) -> None:
        state = self._engine.state
        self._page, self._name = page, state.page if state and not state.waiting else ""
        if page and self._name:
            page.restore(self._engine.draft())
            self._saved = page.draft()

    def tick(self) -> None:
        if self._page is None:
            return
        draft, name = self._page.draft(), self._name
        self._ticks += 1
        typed = any(draft[part] != self._saved.get(part) for part in ("fields", "takes"))
        if name and not self._saving and (typed or (self._ticks >= _IDLE_TICKS and draft != self._saved)):
            self._saving, self._ticks = True, 0
            Task(
                self._screen,
                lambda _: self._engine.save_draft(name, draft),
                lambda _: self._done(draft),
                self._failed,
            )

    def _done(self, draft: dict[str, Any]) -> None:
        self._saving, self._saved = False, draft

    def _failed(self, error: Exception) -> None:
        """The words are still on the page, and submitting them reports the cause.

        The next tick tries again.
        """
        self._saving = False

    def flush(self) -> None:
        if self._page and self._name:
            self._engine.save_draft(self._name, self._page.draft())
