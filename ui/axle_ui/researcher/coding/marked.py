"""A text with stretches of it shaded, in which words can be selected."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from axle_ui import theme
from axle_ui.offsets import Offsets
from axle_ui.researcher.coding.reader import Reader

Span = tuple[int, int]


class MarkedText(Reader):
    """Its places count code points, as Python does."""

    def __init__(self, name: str, is_command: Callable[[QKeyEvent], object] = lambda _: False) -> None:
        super().__init__(name)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.setTabChangesFocus(True)
        self._is_command, self._text, self._offsets = is_command, "", Offsets("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_command(event):
            event.ignore()
        elif not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        return self._offsets.cursor(self.document(), start, end)

    @property
    def selected(self) -> tuple[int, int]:
        cursor = self.textCursor()
        return self._offsets.offset(cursor.selectionStart()), self._offsets.offset(cursor.selectionEnd())

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(self._cursor(start, end))

    def show_text(self, text: str, **shaded: Sequence[Span]) -> None:
        """Show a text with stretches of it `marked`, `struck` out, `titled` as headings or `tinted`."""
        if text != self._text:
            self._text, self._offsets = text, Offsets(text)
            self.setPlainText(text)
        shades = theme.colours()
        looks = {name: QTextCharFormat() for name in ("tinted", "titled", "marked", "struck")}
        looks["tinted"].setBackground(QColor(shades.tint))
        looks["titled"].setForeground(QColor(shades.link))
        looks["marked"].setBackground(QColor(shades.amber))
        looks["marked"].setFontUnderline(True)
        looks["struck"].setBackground(QColor(shades.rule))
        looks["struck"].setFontStrikeOut(True)
        selections = []
        for name, look in looks.items():
            for span in shaded.get(name, ()):
                selections.append(selection := QTextEdit.ExtraSelection())
                selection.cursor, selection.format = self._cursor(*span), look
        self.setExtraSelections(selections)

    def bring_into_view(self, start: int, end: int) -> None:
        for place in (end, start):
            self.select(place, place)
