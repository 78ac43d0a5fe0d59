"""What every page of a session has: one column, one next button, a stopwatch and a draft."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.stopwatch import Stopwatch
from axle_desktop.study.forms import Gap
from axle_desktop.study.schema import Study
from axle_desktop.study.wording import Wording
from axle_ui import languages, printing, theme
from axle_ui.choices import Choice, Tick
from axle_ui.layouts import Column
from axle_ui.participant.questions.base import Field
from axle_ui.participant.textbox import Answer
from axle_ui.widgets import Button, Panel, button, label, message, row

WIDTH = 640
"""About 70 characters."""

F = TypeVar("F", bound=Choice | Answer | Tick | Field)


def direction(study: Study) -> Qt.LayoutDirection:
    return languages.direction(study.design.right_to_left)


def receipt_panel(wording: Wording, receipt: str) -> Panel:
    words, support = wording.receipt, wording.support
    code = label(receipt, "code", wrap=False)
    code.setAccessibleName(" ".join(receipt.replace("-", "")))
    paper = [words.title, receipt, words.note, support.title, support.contacts]
    buttons = (
        [button(words.print, partial(printing.print_text, paper), icon="printer")]
        if printing.has_printer()
        else []
    )
    return Panel(label(words.title, "strong"), row(code, *buttons), label(words.note), role="tinted")


class Fold(Panel):
    """A button that shows or hides what is under it."""

    def __init__(self, title: str, content: QWidget, *, shown: bool = False) -> None:
        self.toggle = button(title, self._update, "link")
        super().__init__(self.toggle, content, role="plain")
        self._title, self._content = title, content
        self.toggle.setAccessibleName(title)
        self.toggle.setCheckable(True)
        self.toggle.setChecked(shown)
        self._update()

    def _update(self) -> None:
        self._content.setVisible(self.toggle.isChecked())
        self.toggle.setText(f"{'−' if self.toggle.isChecked() else '+'} {self._title}")


class SessionPage(QWidget):
    """A subclass fills `column`, registers its fields with `ask`, then calls `finish`."""

    submitted = Signal(object)
    declined = Signal(object)
    """An event that passes over whatever has been typed."""
    edited = Signal()

    def __init__(self, study: Study, title: str) -> None:
        super().__init__()
        self.study, self.words = study, study.text
        self.stopwatch = Stopwatch()
        self.fields: dict[str, Choice | Answer | Tick | Field] = {}
        self.problem = message()
        self.next: Button | None = None
        self.aside = 0
        """The width of anything beside the column."""
        self._timing = False
        self.setAccessibleName(title)
        self.setLayoutDirection(direction(study))
        self.column = Column(WIDTH)
        self.column.setAccessibleName(title)
        self.column.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.main = QVBoxLayout()
        self.main.addWidget(self.column, 1)
        self.across = QHBoxLayout()
        self.across.addLayout(self.main, 1)
        self._outer = QVBoxLayout(self)
        self._outer.setContentsMargins(0, 0, 0, 0)
        self._outer.setSpacing(0)
        self._outer.addLayout(self.across, 1)
        self._footer = QFrame()
        self._footer.setProperty("role", "bar")
        QVBoxLayout(self._footer).addWidget(self.problem)
        self.setFocusProxy(self.column)
        self.heading = label(title, "title")
        self.column.add(self.heading)
        self.heading.setVisible(bool(title))

    def ask(self, name: str, field: F) -> F:
        self.fields[name] = field
        self.column.add(field)
        (field.toggled if isinstance(field, Tick) else field.changed).connect(self._changed)
        return field

    def finish(self, caption: str, *quiet: tuple[str, Callable[[], object]]) -> None:
        """Add the next button, if it has a caption, and the quiet actions beside it."""
        self.column.body.addStretch()
        self._caption = caption
        self.next = button(caption, self._go_on, "primary") if caption else None
        buttons = [*filter(None, [self.next]), *(button(text, action, "link") for text, action in quiet)]
        footer = self._footer.layout()
        assert footer is not None
        footer.addWidget(row(*buttons))
        self._outer.addWidget(self._footer)
        self._show_gap()

    def recaption(self, caption: str) -> None:
        self._caption = caption
        self._show_gap()

    def answer(self) -> ev.Event | None:
        """The page as it is filled in now."""
        return None

    def gap(self) -> Gap | None:
        """The first thing that is still to be done."""
        return None

    def field_for(self, name: str) -> QWidget:
        return self.fields[name]

    def _changed(self) -> None:
        self._show_gap()
        self.edited.emit()

    def _show_gap(self) -> None:
        if self.next:
            gap = self.gap()
            self.next.setText(gap.words if gap else self._caption)
            if self.next.property("waiting") != bool(gap):
                self.next.setProperty("waiting", bool(gap))
                self.next.style().polish(self.next)

    def _go_on(self) -> None:
        """The button is never disabled: while something is missing, it leads there."""
        if gap := self.gap():
            self.column.ensureWidgetVisible(self.field_for(gap.field))
            self.field_for(gap.field).setFocus()
        else:
            self.submitted.emit(self.answer())

    @property
    def has_typing(self) -> bool:
        return any(answer.typed.strip() for answer in self.findChildren(Answer))

    def draft(self) -> dict[str, Any]:
        values = {name: _draft_of(field) for name, field in self.fields.items()}
        return {"fields": values, "seconds": self.stopwatch.read()}

    def restore(self, draft: dict[str, Any]) -> None:
        self.stopwatch = Stopwatch(draft.get("seconds", 0.0))
        for name, value in draft.get("fields", {}).items():
            match self.fields.get(name):
                case Answer() | Field() as answer:
                    answer.restore(value)
                case Choice() as choice:
                    choice.choose(value)
                case Tick() as tick:
                    tick.setChecked(value)

    def time(self, running: bool) -> None:
        self._timing = running
        self.stopwatch.run(running)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._timing:
            self.time(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.time(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_caption"):
            self.arrange()

    def arrange(self) -> None:
        """Keep the next button under the column's edge."""
        side = max(24, (self.width() - self.aside - theme.px(WIDTH)) // 2)
        self._footer.setContentsMargins(
            *((16, 0, side - 9, 0) if self.isRightToLeft() else (side - 9, 0, 16, 0))
        )


class StepPage(SessionPage):
    """A page after consent."""

    def __init__(self, state: State, title: str) -> None:
        super().__init__(state.study, title)
        self.state = state

    def gap(self) -> Gap | None:
        answer = self.answer()
        return self.state.gap(answer) if answer else None


def _draft_of(field: Choice | Answer | Tick | Field) -> object:
    if isinstance(field, Answer | Field):
        return field.draft
    return field.isChecked() if isinstance(field, Tick) else field.value
