"""A read-only table of plain text that stays quick with many thousands of rows."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from axle_ui import theme

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView, headers: Sequence[str]) -> None:
        super().__init__(parent)
        self.headers = headers
        self.rows: Sequence[Sequence[object]] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.headers)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return str(self.rows[index.row()][index.column()]) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headers[section] if wanted else None


class Table(QTableView):
    chosen = Signal()

    def __init__(self, name: str, headers: Sequence[str], *, most_rows: int = 8) -> None:
        """It grows with its rows, and scrolls past `most_rows`."""
        super().__init__()
        self._rows = _Rows(self, headers)
        self._most_rows = most_rows
        self.setAccessibleName(name)
        self.setModel(self._rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setStretchLastSection(True)
        self.selectionModel().selectionChanged.connect(self.chosen)

    @property
    def rows(self) -> Sequence[Sequence[object]]:
        return self._rows.rows

    @property
    def current(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedRows()), None)

    def fill(self, rows: Sequence[Sequence[object]]) -> None:
        self._rows.beginResetModel()
        self._rows.rows = rows
        self._rows.endResetModel()
        self.verticalHeader().setDefaultSectionSize(theme.px(32))
        self.setFixedHeight(theme.px(32) * (max(1, min(len(rows), self._most_rows)) + 1) + 24)
        self.chosen.emit()

    def selectRow(self, row: int) -> None:
        """Qt's own does nothing in a mirrored table that hasn't been shown yet."""
        self.setCurrentIndex(self._rows.index(row, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):  # Cells may hold a participant's words.
            super().keyPressEvent(event)
