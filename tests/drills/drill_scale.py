import gc
import time

import psutil
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from axle_desktop.llm import catalogue
from axle_desktop.session.engine import Setup
from axle_desktop.workflows import vaults
from axle_ui.window import Window
from axle_ui.workspace import Workspace
from tests.drills.rig import report, rounds
from tests.support.sitting import Sitting
from tests.support.studies import edited
from tests.support.vaults import add_sessions, make_lead


def drill_many_sessions_in_one_run(person, qtbot, lead, tiny_gguf, no_models):
    study = edited({("design", "labelling", "questions", 2, "fewest_words"): 30})
    vaults.amend(lead, vaults.with_model(study, catalogue.add(tiny_gguf.path).name))
    window = person.show(Window())
    window.enter(lead)
    sizes, total = [], rounds(200, 4)
    for _ in range(total):
        window.workspace.session_requested.emit(lambda station: station.begin(lead, Setup("A")))
        Sitting(person, window.session).until()
        window.session.ask_to_leave()
        qtbot.keyClicks(window.session.notice.focusProxy(), f"{lead.passphrase}\r")
        person.settle()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        memory = sum(each.memory_info().rss for each in (psutil.Process(), *psutil.Process().children()))
        sizes.append((len(QApplication.allWidgets()), psutil.Process().num_fds(), memory))
    window.close()
    early, late = sizes[total // 4], sizes[-1]
    assert late[:2] <= early[:2]
    report(
        f"{total} sessions in one run: {late[2] / 1e6:.0f} MB, {late[2] / early[2]:.2f} times that "
        f"after {total // 4 + 1}; no more widgets or open files"
    )


def drill_pages_of_a_large_vault(person, tmp_path):
    """Work on a thread doesn't count: the window goes on painting, and shows its progress."""
    sizes, held = (10, rounds(10_000, 100)), {}
    for size in (1, *sizes):
        with make_lead(tmp_path / f"{size}.axle") as vault:
            add_sessions(vault, range(size))
            pages = person.show(Workspace(vault))
            for title in reversed(pages.titles):
                began = time.thread_time()
                pages.go_to(title)
                pages.repaint()
                held[size, title] = time.thread_time() - began
                person.settle()
            assert not person.told
    slowest = sorted((title for size, title in held if size == 1), key=lambda title: -held[sizes[1], title])
    times = (
        f"{title} {held[sizes[1], title]:.2f} s against {held[sizes[0], title]:.2f}" for title in slowest[:4]
    )
    report(f"slowest pages with {sizes[1]:,} sessions, against {sizes[0]}: {'; '.join(times)}")
