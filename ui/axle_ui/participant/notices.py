"""Pages that stand in front of the session's page, and so hide it and stop its clock."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from axle_desktop.study.wording import Support
from axle_ui.layouts import Column
from axle_ui.participant.base import WIDTH
from axle_ui.widgets import Panel, button, field, label, line, message, row, say


class Notice(Column):
    def __init__(self, title: str, body: str, *parts: QWidget) -> None:
        super().__init__(WIDTH)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.problem = message()
        self.body.addStretch(1)
        self.add(label(title, "title"), *([label(body, "large")] if body else []), *parts, self.problem)
        self.body.addStretch(2)


def contacts(words: Support) -> Panel:
    return Panel(label(words.title, "heading"), label(words.contacts), role="tinted")


class GateWords(NamedTuple):
    title: str
    body: str
    name: str
    action: str
    wrong: str


class Gate(Notice):
    """Asks for the host's passphrase or PIN, or for the participant's code."""

    def __init__(
        self,
        words: GateWords,
        accepts: Callable[[str], bool],
        passed: Callable[[], object],
        *others: QWidget,
        secret: bool = True,
    ) -> None:
        self._entry = line(words.name, secret=secret)
        self._entry.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        buttons = row(button(words.action, self._try, "primary"), *others)
        super().__init__(words.title, words.body, field(words.name, self._entry), buttons)
        self._wrong, self._accepts, self._passed = words.wrong, accepts, passed
        self._entry.returnPressed.connect(self._try)
        self.setFocusProxy(self._entry)

    def _try(self) -> None:
        if self._accepts(self._entry.text()):
            self._passed()
        else:
            say(self.problem, self._wrong)
            self._entry.selectAll()
