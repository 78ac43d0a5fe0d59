"""A page that gives way to a screen of work, and a screen that is worked from the keyboard."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from axle_desktop.errors import BadInput
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.coding import Walk
from axle_desktop.workflows.releasing import Reviewer
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Button, Panel, button, label, message, say

Key = Qt.Key
Action = Callable[[], object]
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class Screen(QWidget):
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(8)

    @property
    def unsaved(self) -> bool:
        return False

    def may_close(self) -> bool:
        return True

    def leave(self) -> None:
        if self.may_close():
            self.left.emit()


class KeyedScreen(Screen):
    """A screen worked by keys. A subclass sets `commands`, by key, and `numbered`, by the character typed."""

    def __init__(self, work: Walk | Reviewer) -> None:
        super().__init__()
        self._work = work
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.commands: Mapping[int, Action] = {}
        self.numbered: Mapping[str, Action] = {}
        self.status, self.bar, self.notice = label("", "strong"), QProgressBar(), message("notice")
        self.bar.setAccessibleName("Progress")
        self.body.addWidget(self.status)
        self.body.addWidget(self.bar)
        self.body.addWidget(self.notice)

    def undo(self) -> str | None:
        if not self._work.can_undo:
            return "There is nothing to undo since you opened this screen."
        self._work.undo()
        return None

    def draw(self) -> str:
        """Show the present state, and return anything that there is to say about it."""
        raise NotImplementedError

    def act(self, action: Action) -> None:
        """Run an action and redraw. A string that it returns, or a refusal that it raises, is shown."""
        try:
            said = action()
        except BadInput as refusal:
            said = str(refusal)
        finally:
            standing = self.draw()
        say(self.notice, said if isinstance(said, str) else standing)

    def click(self, action: Action) -> None:
        self.setFocus()
        self.act(action)

    def links(self, captioned: Iterable[tuple[str, Action]]) -> list[Button]:
        """The keys' legend, which also works by mouse."""
        return [button(text, partial(self.click, action), "link") for text, action in captioned]

    def action_for(self, event: QKeyEvent) -> Action | None:
        if event.matches(QKeySequence.StandardKey.Undo) or event.key() == Key.Key_Backspace:
            return self.undo
        if event.modifiers() & _COMMAND:
            return None
        typed = event.text().upper()
        key = Key.Key_Return if event.key() == Key.Key_Enter else event.key()
        return self.commands.get(key) or self.numbered.get(str(int(typed)) if typed.isdecimal() else typed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Escape:
            self.leave()
        elif action := self.action_for(event):
            # A key that is held down mustn't decide about text that nobody has read.
            if not event.isAutoRepeat() or Key.Key_Left <= event.key() <= Key.Key_PageDown:
                self.act(action)
        else:
            super().keyPressEvent(event)


class ScreensPage(Page):
    """A page with an overview, which a subclass `fill`s afresh whenever it comes back into view."""

    def __init__(self, vault: Vault, title: str) -> None:
        super().__init__(vault, title, width=1_300)
        self.work: Screen | None = None
        self.overview = Panel(role="plain")
        self.overview.body.setSpacing(14)
        self.add(self.overview, stretch=1)

    def fill(self) -> list[QWidget]:
        raise NotImplementedError

    def refresh(self) -> None:
        if not self.unsaved:
            self._go_back()

    @property
    def unsaved(self) -> bool:
        return bool(self.work and self.work.unsaved)

    def _drop_work(self) -> None:
        if self.work:
            self.work.hide()
            self.work.deleteLater()
            self.work = None

    def _go_back(self) -> None:
        self._drop_work()
        clear(self.overview.body)
        self.overview.show()
        for widget in self.fill():
            self.overview.body.addWidget(widget)
        self.overview.body.addStretch()

    def open(self, screen: Screen) -> None:
        self._drop_work()
        self.work = screen
        self.overview.hide()
        self.add(screen, stretch=1)
        screen.left.connect(self._return)
        screen.show()
        screen.setFocus()
        self.verticalScrollBar().setValue(0)

    def _return(self) -> None:
        self._go_back()
        self.setFocus()

    def may_close(self) -> bool:
        return self.work is None or self.work.may_close()
