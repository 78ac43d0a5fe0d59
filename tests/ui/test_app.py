"""What the system sends the app apart from keys and clicks."""

import os
import subprocess
import sys

from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from axle_ui import idle

_OPENING = """
import sys
from PySide6.QtGui import QFileOpenEvent
from axle_ui.app import _App
app = _App([])
app.file_opened.connect(lambda paths: print(*(path.name for path in paths)))
for name in (sys.argv[0], "study.axlekit"):
    app.sendEvent(app, QFileOpenEvent(name))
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


def test_the_first_page_imports_nothing_slow():
    code = "import sys, axle_ui.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "axle_ui.start.welcome" in loaded
    assert not loaded & {"babel", "lucide", "numpy", "pydantic", "regex", "sqlalchemy", "axle_desktop.files"}
