"""Pages that stand in front of the session's page, and so hide it and stop its clock."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from axle_desktop.study.wording import Handover, Support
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


class HostGate(Notice):
    def __init__(
        self, words: Handover, accepts: Callable[[str], bool], leave: Callable[[], object], back: QWidget
    ) -> None:
        self._entry = line(words.passphrase, secret=True)
        super().__init__(
            words.host,
            "",
            field(words.passphrase, self._entry),
            row(button(words.leave, self._try, "primary"), back),
        )
        self._words, self._accepts, self._leave = words, accepts, leave
        self._entry.returnPressed.connect(self._try)
        self.setFocusProxy(self._entry)

    def _try(self) -> None:
        if self._accepts(self._entry.text()):
            self._leave()
        else:
            say(self.problem, self._words.wrong_passphrase)
            self._entry.selectAll()
