"""Searching, and coding a sample of everyone, on 1,000 and 10,000 made-up sessions, in real widgets."""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from axle_desktop.workflows import coding, reading
from axle_ui import theme
from axle_ui.researcher.coding.coder import CoderScreen
from axle_ui.researcher.reading.screen import ReadingScreen
from tests.bench.measure import SIZES
from tests.support.vaults import add_sessions, make_lead

QUERIES = ("the", "family work", "“when I”", "e", "nothing-has-this")
INSTANT = 0.1


def timed(action):
    """Seconds of processor time, with the drawing that follows, and what it returned."""
    began = time.thread_time()
    result = action()
    QApplication.processEvents()
    return time.thread_time() - began, result


def shown(screen):
    screen.resize(1366, 768)
    screen.show()
    QApplication.processEvents()
    return screen


def pressing(widget, key):
    return timed(lambda: QTest.keyClick(widget, key))[0]


def run(size):
    with tempfile.TemporaryDirectory() as folder, make_lead(Path(folder, "lead.axle")) as vault:
        add_sessions(vault, range(size))
        times = {}
        times["open the search"], room = timed(lambda: reading.open_room(vault, "Ana"))
        screen, searches = shown(ReadingScreen(room, print)), []
        for query in QUERIES:
            screen.search.setText(query)
            searches.append(pressing(screen.search, Qt.Key.Key_Return))
        times["slowest search"] = max(searches)
        screen.close()
        coding.draw_sample(vault, per_cell=size)
        times["open a pass"], walk = timed(lambda: coding.start_pass(vault, "Ana", later=False))
        screen = shown(CoderScreen(walk))
        for name, key in (("give a code", Qt.Key.Key_1), ("next unit", Qt.Key.Key_Right)):
            times[name] = median(pressing(screen, key) for _ in range(20))
        assert walk.unit_number > 20 and walk.can_undo
        screen.close()
        print(f"{size:,} sessions: {len(room.corpus.texts):,} passages, {walk.progress[1]:,} units")
    return times


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(lambda *_: None)  # Without a screen, Qt remarks on every change of layout.
    app = QApplication(theme.ARGUMENTS)
    theme.apply()
    small, large = map(run, SIZES)
    for name in small:
        print(f"{name}: {small[name]:.3f} s and {large[name]:.3f} s, ratio {large[name] / small[name]:.1f}")
    sys.exit(any(seconds > INSTANT for name, seconds in large.items() if not name.startswith("open")))
