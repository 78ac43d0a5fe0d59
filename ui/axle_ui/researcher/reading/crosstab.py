"""The table of codes by arm, site or language, whose cells open their passages."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QTableView

from axle_desktop.workflows.reading import Room
from axle_ui.layouts import clear
from axle_ui.researcher.coding.screens import Screen
from axle_ui.researcher.reading.asking import chooser
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, label, row


class CrosstabScreen(Screen):
    opened = Signal(str, str, object)
    """A code's id, a column's name, and the places of the passages in that cell."""

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room, self._holder = room, Panel(role="plain")
        self.by = chooser([("arm", "By arm"), ("site", "By site"), ("language", "By language")])
        self.by.setAccessibleName("Columns")
        self.by.setMinimumContentsLength(14)
        self.by.currentIndexChanged.connect(self._draw)
        self.setFocusProxy(self.by)
        about = (
            "People with each code or one below it, and in brackets their passages. Choose a cell to read "
            "them."
        )
        for widget in (
            row(self.by, button("Back to reading", self.leave)),
            label(about, "quiet"),
            self._holder,
        ):
            self.body.addWidget(widget)
        self.body.addStretch()
        self._draw()

    def _draw(self) -> None:
        clear(self._holder.body)
        self._made = made = self._room.crosstab(self.by.currentData())
        headings = ["Code", *(f"{name} (n = {count})" for name, count in made.people.items())]
        self.table = table = Table("Table of codes", headings, most_rows=14)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        table.fill(
            [
                (
                    "    " * branch.depth + branch.label,
                    *(f"{each.people} ({len(each.places)})" for each in cells),
                )
                for branch, cells in made.rows
            ]
        )
        table.clicked.connect(self._open)
        table.activated.connect(self._open)
        self._holder.body.addWidget(table)

    def _open(self, index: QModelIndex) -> None:
        branch, cells = self._made.rows[index.row()]
        if column := index.column():
            self.opened.emit(branch.id, list(self._made.people)[column - 1], cells[column - 1].places)
        else:
            self.opened.emit(branch.id, "", None)
        self.leave()
