"""Several computers, each with its own window and its own folder of vaults."""

import pytest
from PySide6.QtWidgets import QLabel

from axle_desktop.language import tr
from axle_desktop.workflows import study_key
from axle_ui.window import Window
from tests.support.sitting import Sitting


class Computer:
    def __init__(self, person):
        self.person, self.window = person, person.show(Window())
        person.settle()

    @property
    def vault(self):
        return self.window.workspace.vault

    @property
    def reads(self):
        return self.person.reads(self.window)

    def click(self, caption, *replies):
        self.person.replies += replies
        self.person.click(self.window, caption)

    def go_to(self, title):
        self.window.workspace.go_to(title)
        self.person.settle()

    def look(self, name):
        self.person.look(self.window, name)

    def drop(self, *paths):
        self.person.drop(self.window, *paths)

    def copy_key_on_paper(self):
        self.click("Copy it on paper…", True, study_key.for_paper(self.vault))

    def shown_code(self):
        labels = self.window.findChildren(QLabel)
        return next(each.text() for each in labels if each.isVisible() and each.property("role") == "code")

    def note_passphrase(self):
        self.passphrase = self.shown_code()
        self.person.type(self.window, "Type it from your note", self.passphrase)

    def unlock(self, passphrase, caption="Unlock"):
        self.person.type(self.window, tr("Passphrase"), passphrase)
        self.click(tr(caption))

    def start_session(self, scenario=None):
        self.go_to("Sessions")
        if scenario:
            self.click(scenario)
        self.click("Start a session")
        assert self.window.isFullScreen()
        self.window.showNormal()
        return self.window.session

    def seat(self, scenario="A: immigration", **options):
        """Begin a session of the `axle` template."""
        return Sitting(self.person, self.start_session(scenario), **options)

    def take_back(self):
        session = self.window.session
        self.person.settle()
        self.window.close()
        assert self.window.isVisible() and self.window.session is session
        self.person.qtbot.keyClicks(session.notice.focusProxy(), f"{self.vault.passphrase}\r")
        self.person.settle()
        assert self.window.session is None and not self.window.isFullScreen()


@pytest.fixture
def computer(person, monkeypatch, tmp_path):
    def start(name):
        monkeypatch.setenv("AXLE_HOME", str(tmp_path / name))
        return Computer(person)

    return start
