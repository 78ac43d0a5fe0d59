import gc
import time

import psutil
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from axle_desktop.llm import catalogue
from axle_desktop.session.engine import Setup
from axle_desktop.session.state import MOST_TO_SHARE
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import vaults
from axle_ui.participant.screen import SessionScreen
from axle_ui.window import Window
from axle_ui.workspace import Workspace
from tests.drills.rig import report, rounds
from tests.support import playing
from tests.support.answering import fill_in
from tests.support.sitting import Sitting
from tests.support.studies import edited
from tests.support.vaults import add_sessions, make_lead, scripted_study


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


def drill_pages_of_a_long_session(person, tmp_path):
    sizes, held = (30, rounds(3_000, 60)), {}
    for size in sizes:
        study = scripted_study()
        items = [study.items[0].model_copy(update={"id": f"i{n}", "text": f"Post {n}."}) for n in range(size)]
        items += [each for each in study.items if each.scenario != "A"]
        with make_lead(tmp_path / f"{size}.axle", study.model_copy(update={"items": tuple(items)})) as vault:
            engine = playing.begin(vault, "control")
            while len(engine.here.session.labels) < size - 1:
                playing.step(engine)
            screen = person.show(SessionScreen(engine))
            person.settle()
            if "Go on" in person.reads(screen).splitlines():
                person.click(screen, "Go on")
            while engine.here.at is not StepKind.DEBRIEF:
                filled = []
                fill_in(person, screen, on_page=lambda _, filled=filled: filled.append(time.thread_time()))
                screen.repaint()
                held[size, engine.here.at] = time.thread_time() - filled[0]
            assert len(engine.here.session.labels) == size and len(engine.here.to_share) == MOST_TO_SHARE
    times = (
        f"{page} {seconds:.2f} s against {held[sizes[0], page]:.2f}"
        for (size, page), seconds in held.items()
        if size == sizes[1]
    )
    report(f"pages after {sizes[1]:,} labels, against {sizes[0]}: {'; '.join(times)}")
