"""The app while llama.cpp is being built, and after that has failed."""

import runpy
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QProgressBar

from axle_desktop.errors import AxleError
from axle_desktop.llm import runtime
from axle_desktop.study import templates
from axle_desktop.workflows import hosting
from tests.support.vaults import scripted_study


@pytest.fixture
def status(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "STATUS", tmp_path / "status")
    runtime.STATUS.write_text("40")
    return runtime.STATUS


def test_only_a_real_interview_waits_for_the_build(status):
    assert hosting.model_for(templates.study(), practice=True) is None
    assert hosting.model_for(scripted_study(), practice=False) is None
    with pytest.raises(AxleError, match="still being built"):
        hosting.model_for(templates.study(), practice=False)


def test_waiting_reports_progress_and_then_why_it_failed(status):
    seen = []
    with pytest.raises(AxleError, match=r"couldn't be built.*There is no compiler"):
        runtime.wait(
            lambda _, done, total: (seen.append(done / total), status.write_text("There is no compiler."))
        )
    assert seen == [0.4]


def test_the_first_page_shows_the_build_until_it_is_done(status, computer, qtbot, no_models):
    laptop = computer("new")
    assert "still being built" in laptop.reads
    assert laptop.window.findChild(QProgressBar).value() == 400
    status.unlink()
    qtbot.waitUntil(lambda: "being built" not in laptop.reads)


def test_a_build_is_followed_by_its_own_count_and_shows_its_last_lines_if_it_fails(monkeypatch):
    monkeypatch.syspath_prepend(packaging := Path(__file__).parents[2] / "packaging")
    follow, seen = runpy.run_path(str(packaging / "llama_build.py"))["follow"], []
    script = "print('  [1/4] a.cpp', '[ 50%] b.cpp', 'no g++', sep='\\n')"
    assert follow([sys.executable, "-c", script], seen.append) == "" and seen == [25, 50]
    assert "no g++" in follow([sys.executable, "-c", f"{script}; exit(1)"], seen.append)
    later_jobs = "print('[3/4] cc\\n' * 100)"
    assert "no g++" in follow([sys.executable, "-c", f"{script}; {later_jobs}; exit(1)"], seen.append)
