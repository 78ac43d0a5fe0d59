"""The widget for marking spans of a text, word by word, with a pointer or the keyboard."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTextEdit

from axle_desktop.placeholders import fill
from axle_desktop.study.kinds import Span
from axle_desktop.text import word_spans
from axle_ui import theme
from axle_ui.choices import Tick
from axle_ui.participant.questions.base import Asking, Field
from axle_ui.participant.textbox import Reading
from axle_ui.widgets import button, label, row


class _Words(Reading):
    changed = Signal()

    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, text)
        self.setProperty("role", "large")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._text, self._words = text, word_spans(text)
        self.marked: set[int] = set()
        self._current = 0
        self._dragging: tuple[int, set[int]] = (0, set())

    def mark(self, words: set[int]) -> None:
        self.marked = words
        self._paint()
        self.changed.emit()

    def _paint(self) -> None:
        marks = []
        for number in self.marked:
            end = self._words[number + 1][0] if number + 1 in self.marked else self._words[number][1]
            marks.append(mark := self.selection(self._words[number][0], end))
            mark.format.setBackground(QColor(theme.colours().amber))
            mark.format.setFontUnderline(True)
        if self.hasFocus():
            start, end = self._words[self._current]
            marks.append(here := self.selection(start, end))
            here.format.setFontOverline(True)
            here.format.setForeground(QColor(theme.colours().link))
            self.setAccessibleDescription(self._text[start:end])
        self.setExtraSelections(marks)

    def _word_at(self, event: QMouseEvent) -> int:
        at = self.offset_at(event.position().toPoint())
        return next(
            (number for number, (_, end) in enumerate(self._words) if at <= end), len(self._words) - 1
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = self._word_at(event), self.marked
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A drag marks the words that it crosses or, if it began on a marked one, clears them."""
        if event.buttons() & Qt.MouseButton.LeftButton:
            (first, before), self._current = self._dragging, self._word_at(event)
            crossed = set(range(min(first, self._current), max(first, self._current) + 1))
            self.mark(before - crossed if first in before else before | crossed)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.mark(self.marked ^ {self._current})
        elif step := self.step_of(event):
            self._current = min(max(self._current + step, 0), len(self._words) - 1)
            self._paint()
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        QTextEdit.focusInEvent(self, event)
        self._paint()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        QTextEdit.focusOutEvent(self, event)
        self._paint()


class SpanField(Field):
    def __init__(self, question: Span, asking: Asking) -> None:
        super().__init__(asking.prompt)
        self._question, self._item_text, self._words = question, asking.item_text, asking.words.questions
        self.add_prompt(asking, self._words.how_to_mark)
        self.text = _Words(asking.prompt, question.text_to_mark(asking.item_text))
        self._summary, self._declined = label("", "quiet"), Tick(asking.decline)
        self._clear = button(self._words.clear_marks, lambda: self.text.mark(set()), "link")
        for widget in (self.text, self._summary, row(self._clear, self._declined)):
            self.body.addWidget(widget)
        self._declined.setVisible(bool(asking.decline))
        self.setFocusProxy(self.text)
        self.text.changed.connect(self._show_marks)
        self._declined.toggled.connect(self._show_marks)
        self._show_marks()

    @property
    def _spans(self) -> tuple[tuple[int, int], ...]:
        return self._question.spans_of(self.text.marked, self._item_text)

    def _show_marks(self) -> None:
        self._summary.setText(
            fill(self._words.marked, words=self._question.spelt(self._spans, self._item_text))
        )
        for widget in (self._summary, self._clear):
            widget.setVisible(bool(self.text.marked))
        self.text.setEnabled(not self._declined.isChecked())
        self.changed.emit()

    def answers(self) -> dict[str, Any]:
        return {self._question.id: None if self._declined.isChecked() else self._spans}

    @property
    def draft(self) -> Any:
        return [sorted(self.text.marked), self._declined.isChecked()]

    def restore(self, draft: Any) -> None:
        self.text.mark(set(draft[0]))
        self._declined.setChecked(draft[1])
