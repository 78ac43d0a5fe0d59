"""What the system sends the app apart from keys and clicks."""

import os
import subprocess
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from axle_ui import idle, theme

_OPENING = """
import sys
from PySide6.QtGui import QFileOpenEvent
from axle_ui.app import _App
app = _App([])
app.file_opened.connect(lambda paths: print(*(path.name for path in paths)))
for name in (sys.argv[0], "study.axlekit"):
    app.sendEvent(app, QFileOpenEvent(name))
"""
_FIRST_PAGE = """
import sys, axle_desktop.__main__, axle_ui.app
from PySide6 import QtCore
axle_ui.app._App.exec = lambda _: print(*sys.modules, *vars(QtCore))
axle_ui.app.run()
"""


def test_typing_through_an_input_method_keeps_the_idle_lock_away(person, qtbot, monkeypatch):
    box = QLineEdit()
    watch, locks = idle.IdleWatch(box), []
    watch.idle.connect(lambda: locks.append(True))
    person.show(box).activateWindow()
    qtbot.waitUntil(box.hasFocus)
    watch._since = (-1e9, 0)
    QApplication.sendEvent(box, QInputMethodEvent("ni hao", []))
    watch.check()
    assert not locks
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0)
    watch.check()
    assert locks


def test_the_apps_own_script_is_not_a_file_to_open(tmp_path):
    (script := tmp_path / "axle").write_text(_OPENING)
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.check_output([sys.executable, script], env=env, text=True).split() == ["study.axlekit"]


def test_the_first_page_loads_nothing_slow(tmp_path):
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen", "AXLE_HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
    loaded = set(subprocess.check_output([sys.executable, "-c", _FIRST_PAGE], env=env, text=True).split())
    assert {"axle_ui.start.welcome", "QTimer"} <= loaded
    slow = "Qt axle_desktop.files babel charset_normalizer click llama_cpp numpy pydantic regex sqlalchemy"
    assert not loaded & set(slow.split())


def test_the_window_turns_dark_and_light_with_the_desktop(qapp, person, monkeypatch):
    hints = qapp.styleHints()
    theme.apply(dark=False)
    theme.follow_desktop()
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        monkeypatch.setattr(type(hints), "colorScheme", lambda _, scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        theme.resize_text(1)
        assert theme.colours() is colours
