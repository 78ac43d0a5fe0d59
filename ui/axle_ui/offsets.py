"""Places in a text, as Python counts them and as a Qt document does."""

import re
from bisect import bisect_left
from itertools import accumulate

from PySide6.QtGui import QTextCursor, QTextDocument

_DROPPED = re.compile("^\ufeff|\r(?=\n)")
"""What a document leaves out of the text that it is given."""


class Offsets:
    """Python counts code points. Qt counts UTF-16 units, so an emoji is two."""

    def __init__(self, text: str) -> None:
        widths = [1 + (character > "\uffff") for character in text]
        for dropped in _DROPPED.finditer(text):
            widths[dropped.start()] = 0
        self._positions = [0, *accumulate(widths)]

    def position(self, offset: int) -> int:
        return self._positions[min(offset, len(self._positions) - 1)]

    def offset(self, position: int) -> int:
        return bisect_left(self._positions, position)

    def cursor(self, document: QTextDocument, start: int, end: int) -> QTextCursor:
        """One that selects `text[start:end]`."""
        cursor = QTextCursor(document)
        cursor.setPosition(self.position(start))
        cursor.setPosition(self.position(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor
