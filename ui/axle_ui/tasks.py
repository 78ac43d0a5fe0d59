"""The one way to run work off the window's thread."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

from PySide6 import QtCore
from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QProgressBar, QVBoxLayout, QWidget
from shiboken6 import isValid

from axle_desktop.errors import Cancelled
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_ui import dialogs, theme
from axle_ui.widgets import Button, Panel, button, label

T = TypeVar("T")
MAY_START = threading.Event()
"""Cleared until the first window is up, since a thread that imports would hold it back."""
MAY_START.set()


class Task(QObject):
    """Runs `work` on a thread, then `done` or `failed` on the window's thread if `owner` is still there."""

    running: ClassVar[set["Task"]] = set()
    progressed = Signal(str, float)
    """The step, and the share of it that is done, or -1 when that is unknown."""
    ended = Signal()
    _finished = Signal()

    def __init__(
        self,
        owner: QWidget,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        super().__init__()
        self._owner, self._done, self._failed = owner, done, failed
        self._cancelled = False
        self._reported = 0.0
        self._result: Any = None
        self._error: Exception | None = None
        self._finished.connect(self._deliver)
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        Task.running.add(self)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True

    def _progress(self, step: str, done: int, total: int) -> None:
        if self._cancelled:
            raise Cancelled
        if time.monotonic() - self._reported > 0.1:
            self._reported = time.monotonic()
            self.progressed.emit(step, done / total if total else -1.0)

    def _run(self, work: Callable[[Progress], Any]) -> None:
        MAY_START.wait()
        try:
            self._result = work(self._progress)
        except Exception as error:
            self._error = error
        with suppress(RuntimeError):  # The app has quit.
            self._finished.emit()

    def _deliver(self) -> None:
        self._thread.join()
        self.ended.emit()
        self.deleteLater()
        Task.running.discard(self)
        if not isValid(self._owner):
            return
        if self._error is None:
            self._done(self._result)
        elif self._failed:
            self._failed(self._error)
        else:
            dialogs.show_error(self._owner, self._error)


class Cover(QWidget):
    """Takes the window's input while work runs, and shows progress unless the work is over at once."""

    def __init__(self, window: QWidget, title: str, task: Task, cancellable: bool) -> None:
        super().__init__(window)
        self._focus = QApplication.focusWidget()
        self._step = label("", "quiet")
        self._bar = QProgressBar(maximum=0)
        self._panel = Panel(label(title, "heading"), self._step, self._bar)
        if cancellable:
            self._panel.body.addWidget(button(tr("Cancel"), task.cancel))
        self._panel.setFixedWidth(theme.px(440))
        self._panel.hide()
        QVBoxLayout(self).addWidget(self._panel, alignment=QtCore.Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(QtCore.Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(QtCore.Qt.CursorShape.BusyCursor)
        self.setGeometry(window.rect())
        window.installEventFilter(self)
        task.progressed.connect(self._show_progress)
        task.ended.connect(self._lift)
        QTimer.singleShot(300, self, self._appear)
        self.show()
        self.setFocus()

    def _appear(self) -> None:
        palette = self.palette()
        veil = palette.window().color()
        veil.setAlpha(200)
        palette.setColor(self.backgroundRole(), veil)
        self.setPalette(palette)
        self.setAutoFillBackground(True)
        self._panel.show()

    def _show_progress(self, step: str, share: float) -> None:
        self._step.setText(step)
        self._bar.setMaximum(0 if share < 0 else 1_000)
        self._bar.setValue(round(share * 1_000))

    def _lift(self) -> None:
        if self._focus and isValid(self._focus):
            self._focus.setFocus()
        self.hide()
        self.deleteLater()

    def focusNextPrevChild(self, next: bool) -> bool:
        for cancel in self.findChildren(Button):
            cancel.setFocus()
        return True

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


def run(
    owner: QWidget,
    title: str,
    work: Callable[[Progress], T],
    done: Callable[[T], object],
    failed: Callable[[Exception], object] | None = None,
    *,
    cancellable: bool = True,
) -> Task:
    """Run work that the person waits for. Cancelling takes effect when it next reports progress."""
    task = Task(owner, work, done, failed)
    Cover(owner.window(), title, task, cancellable)
    return task
