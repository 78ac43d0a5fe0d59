"""A participant's text, to read. It never reaches the clipboard."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from axle_ui import theme


class Reader(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setUndoRedoEnabled(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(theme.px(130))
        self._shown: Sequence[tuple[str, str]] = ()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def createMimeDataFromSelection(self) -> QMimeData:
        return QMimeData()

    def show_parts(self, parts: Sequence[tuple[str, str]]) -> None:
        """Each text under its heading. The same parts again keep their place."""
        parts = [each for each in parts if each[1]]
        self.setVisible(bool(parts))
        if parts == self._shown:
            return
        self._shown = parts
        self.clear()
        heading, cursor = QTextCharFormat(), self.textCursor()
        heading.setFontWeight(QFont.Weight.DemiBold)
        heading.setForeground(QColor(theme.colours().link))
        for place, (title, text) in enumerate(parts):
            cursor.insertText("\n\n" * bool(place) + f"{title}\n", heading)
            cursor.insertText(text, QTextCharFormat())
        self.moveCursor(cursor.MoveOperation.Start)

    def turn_page(self, by: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + by * bar.pageStep() * 4 // 5)
