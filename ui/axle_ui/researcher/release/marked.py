"""A passage with its marks and redactions shown, in which words can be selected."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from axle_desktop.release.identifiers import Mark
from axle_desktop.release.redactions import Match
from axle_ui import theme
from axle_ui.researcher.coding.reader import Reader


class MarkedText(Reader):
    """Places are counted in characters outside, and in UTF-16 units, as Qt counts, inside."""

    def __init__(self, is_command: Callable[[QKeyEvent], object]) -> None:
        super().__init__("Passage")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setProperty("role", "large")
        self.setTabChangesFocus(True)
        self._is_command, self._text = is_command, ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_command(event):
            event.ignore()
        elif not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        for place, mode in ((start, cursor.MoveMode.MoveAnchor), (end, cursor.MoveMode.KeepAnchor)):
            cursor.setPosition(len(self._text[:place].encode("utf-16-le")) // 2, mode)
        return cursor

    @property
    def selected(self) -> tuple[int, int]:
        cursor, units = self.textCursor(), self._text.encode("utf-16-le")
        start, end = (
            len(units[: 2 * place].decode("utf-16-le", "ignore"))
            for place in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return start, end

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor(start, end))

    def show_text(self, text: str, marks: Sequence[Mark], hidden: Sequence[Match]) -> None:
        if text != self._text:
            self._text = text
            self.setPlainText(text)
        shades = theme.colours()
        marked, struck = QTextCharFormat(), QTextCharFormat()
        marked.setBackground(QColor(shades.amber))
        marked.setFontUnderline(True)
        struck.setBackground(QColor(shades.rule))
        struck.setFontStrikeOut(True)
        selections = []
        for spans, look in ((marks, marked), (hidden, struck)):
            for span in spans:
                selections.append(selection := QTextEdit.ExtraSelection())
                selection.cursor, selection.format = self._cursor(span.start, span.end), look
        self.setExtraSelections(selections)
