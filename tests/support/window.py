"""Using real widgets as a person would.

With `AXLE_SHOTS` naming a folder, tests save a picture of each page there. `AXLE_LOOK` may be `dark`, or
`large` for 200% text.
"""

import os
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from axle_ui import dialogs, fonts, languages, theme
from axle_ui.tasks import Task


class Person:
    """Clicks by caption, and answers dialogs from `replies`; `told` keeps what the dialogs said."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.replies = []
        self.told = []

    def show(self, widget):
        self.qtbot.addWidget(widget)
        widget.resize(1366, 768)
        widget.show()
        self.qtbot.waitExposed(widget)
        return widget

    def settle(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: not Task.running, timeout=240_000)
        self.qtbot.wait(1)
        for _ in range(10):  # What a finished task changed is laid out one parent to each turn of the loop.
            QApplication.processEvents()

    def look(self, widget, name):
        if folder := os.environ.get("AXLE_SHOTS"):
            self.qtbot.wait(60)
            Path(folder).mkdir(parents=True, exist_ok=True)
            widget.window().grab().save(str(Path(folder, f"{name}.png")))

    def type(self, root, name, text):
        entry = self.find(root, name, QLineEdit)
        entry.clear()
        self.qtbot.keyClicks(entry, text)

    def find(self, root, caption, kind=QWidget):
        def captions(widget):
            return widget.accessibleName(), widget.text() if isinstance(widget, QAbstractButton) else ""

        found = [each for each in root.findChildren(kind) if each.isVisible() and caption in captions(each)]
        assert found, f"no {caption!r} among: {self.reads(root)}"
        return found[0]

    def click(self, root, caption):
        widget = self.find(root, caption, QAbstractButton)
        assert widget.isEnabled(), f"{caption!r} is disabled"
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def drop(self, widget, *paths):
        dropped = QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        widget.dropEvent(QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, dropped, *buttons))
        self.settle()

    def reads(self, root):
        """Every word on show."""
        words = []
        for widget in root.findChildren(QWidget):
            if widget.isVisible():
                if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
                    words.append(widget.text())
                elif isinstance(widget, QTextEdit | QPlainTextEdit):
                    words.append(widget.toPlainText())
        return "\n".join(filter(None, words))


@pytest.fixture(scope="session")
def qapp_args():
    return theme.ARGUMENTS


@pytest.fixture
def person(qtbot, monkeypatch):
    fonts.install()
    look = os.environ.get("AXLE_LOOK")
    theme.apply(dark=look == "dark", text_scale=2.0 if look == "large" else 1.0)
    user = Person(qtbot)

    def answer(parent, *words, **options):
        user.told.append(" ".join(words))
        return user.replies.pop(0)

    for name in ("confirm", "ask_text", "open_file", "open_files", "save_file", "choose_folder"):
        monkeypatch.setattr(dialogs, name, answer)
    monkeypatch.setattr(dialogs, "tell", lambda parent, *words: user.told.append(" ".join(words)))
    yield user
    user.settle()
    languages.use("en")
