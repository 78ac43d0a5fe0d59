"""Starting the app.

PySide builds a class when it is first named, and `Qt` alone takes a tenth of the wait for the first window.
So the modules of the first page reach it, and other classes that they need only later, as `QtCore.Qt`.
"""

import sys
import threading
from pathlib import Path
from types import TracebackType

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from axle_desktop import language
from axle_desktop.assets import RESOURCES
from axle_ui import dialogs, fonts, languages, preferences, tasks, theme
from axle_ui.window import Window

_TITLE_BAR = 60


class _App(QApplication):
    file_opened = Signal(list)

    def event(self, event: QEvent) -> bool:
        # macOS passes on a double click this way, but also each argument, even the script that Python runs.
        if isinstance(event, QFileOpenEvent):
            path = Path(event.file())
            if path.resolve() not in {Path(each).resolve() for each in sys.argv}:
                self.file_opened.emit([path])
        return super().event(event)


def _show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """In place of a traceback, which could put a participant's words in a log."""
    if isinstance(error, KeyboardInterrupt):
        QApplication.exit(130)
    elif QApplication.activeModalWidget() is None:
        dialogs.show_error(QApplication.activeWindow(), error)
    else:
        dialogs.describe(error)


def _settle_in() -> None:
    """What the first page can be drawn without."""
    QApplication.setWindowIcon(QtGui.QIcon(str(RESOURCES / "icons" / "axle.svg")))
    theme.follow_desktop()
    tasks.MAY_START.set()


def run(file: Path | None = None) -> int:
    app = _App(theme.ARGUMENTS)
    app.setDesktopFileName("axle")
    languages.use(preferences.host_language())
    sys.excepthook = _show
    threading.excepthook = lambda failed: failed.exc_value and dialogs.describe(failed.exc_value)
    theme.apply(text_scale=preferences.text_scale())
    tasks.MAY_START.clear()
    window = Window()
    app.file_opened.connect(window.open_files)
    # English needs none of the app's own fonts, so its first page doesn't wait for them.
    QTimer.singleShot(50 * (language.in_use() == language.ENGLISH), app, fonts.install)
    cramped = window.height() > window.screen().availableSize().height() - _TITLE_BAR
    (window.showMaximized if cramped else window.show)()
    QTimer.singleShot(50, app, _settle_in)
    if file:
        QTimer.singleShot(0, window, lambda: window.open_files([file]))
    return app.exec()
