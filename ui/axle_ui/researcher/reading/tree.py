"""The tree of codes, and making, changing, merging and splitting them."""

from itertools import compress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem, QWidget

from axle_desktop.coding.reading.themes import Theme
from axle_desktop.workflows.reading import Room
from axle_ui.choices import Tick
from axle_ui.researcher.reading.asking import ask, box, chooser
from axle_ui.widgets import Panel, button, field, label, line, row

_ID = Qt.ItemDataRole.UserRole


class CodeTree(Panel):
    chosen = Signal()
    changed = Signal()

    def __init__(self, room: Room) -> None:
        self._room, self.tree = room, QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(14)
        self.tree.setAccessibleName("Codes")
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._on_theme = [
            button("Edit…", lambda: self._edit(self._theme), "link"),
            button("Merge…", self._merge, "link"),
            button("Split…", self._split, "link"),
        ]
        new = button("New code…", lambda: self._edit(None), "link")
        super().__init__(self.tree, row(new, *self._on_theme), role="plain")
        self.tree.itemSelectionChanged.connect(self._choose)
        self.fill("")

    @property
    def branch(self) -> str:
        """The id of the chosen code. Empty for all of the text."""
        return next((str(each.data(0, _ID)) for each in self.tree.selectedItems()), "")

    @property
    def _theme(self) -> Theme | None:
        return self._room.themes.live.get(self.branch)

    def _choose(self) -> None:
        self._offer()
        self.chosen.emit()

    def _offer(self) -> None:
        for each in self._on_theme:
            each.setEnabled(self._theme is not None)

    def fill(self, chosen: str) -> None:
        room, tree = self._room, self.tree
        tree.blockSignals(True)
        tree.clear()
        tree.setCurrentItem(everything := QTreeWidgetItem(tree, ["All text", str(len(room.corpus.texts))]))
        everything.setData(0, _ID, "")
        path = [tree.invisibleRootItem()]
        for branch in room.branches():
            item = QTreeWidgetItem(path[branch.depth], [branch.label, str(len(room.under(branch.id)))])
            item.setData(0, _ID, branch.id)
            item.setExpanded(branch.theme is not None)
            path[branch.depth + 1 :] = [item]
            if branch.id == chosen:
                tree.setCurrentItem(item)
        tree.blockSignals(False)
        self._offer()

    def _options(self) -> list[tuple[str, str]]:
        return [(each.id, "   " * depth + each.label) for each, depth in self._room.themes.under()]

    def _show(self, chosen: str) -> None:
        self.fill(chosen)
        self.changed.emit()

    def _edit(self, theme: Theme | None) -> None:
        room, own = self._room, theme.id if theme else ""
        memos = room.memos_on(own)
        mine = next((each for each in memos if (each.coder, each.theme) == (room.coder, own)), None)
        name, definition = line("", theme.label if theme else ""), box(theme.definition if theme else "")
        parent = chooser(
            [("", "The top"), *(each for each in self._options() if each[0] != own)],
            room.themes.parents.get(own, "") if theme else self.branch,
        )
        memo = box(mine.text if mine else "")
        merged = {
            each.id: Tick(f"Take back the merge of “{each.label}”") for each in room.themes.merged_in(own)
        }
        parts: list[QWidget] = [
            field("Name", name),
            field("Under", parent),
            field(
                "Definition",
                definition,
                "Don’t quote participants here: a withdrawal doesn’t erase it.",
            ),
            field("Your memo on this code", memo),
            *(label(f"{each.coder}: {each.text}", "quiet") for each in memos if each is not mine),
            *merged.values(),
        ]

        def store() -> None:
            texts = definition.toPlainText(), memo.toPlainText()
            room.save_theme(name.text(), parent.currentData(), *texts, replacing=own)
            for each in room.themes.merged_in(own):
                if merged[each.id].isChecked():
                    room.separate(each.id)

        ask(self, "Code", parts, "Save", store)
        self._show(self.branch)

    def _merge(self) -> None:
        own = self.branch
        into = chooser([each for each in self._options() if each[0] != own])
        about = "Its passages and memos will count under the other code. You can take that back under Edit."
        parts: list[QWidget] = [field("Merge into", into, about)]
        ask(self, "Merge this code", parts, "Merge", lambda: self._room.merge(own, into.currentData()))
        self._show(self._room.themes.resolve(own))

    def _split(self) -> None:
        own, room, name, listed = self.branch, self._room, line(""), QListWidget()
        excerpts = room.direct(own)
        for place, each in excerpts:
            words = room.corpus.texts[place].passage.text[each.start : each.end][:200]
            QListWidgetItem(" ".join(words.split()), listed).setCheckState(Qt.CheckState.Unchecked)

        def store() -> None:
            ticked = (
                listed.item(number).checkState() is Qt.CheckState.Checked for number in range(len(excerpts))
            )
            room.split(own, name.text(), list(compress(excerpts, ticked)))

        parts: list[QWidget] = [
            field("Name of the new code", name),
            field("What moves to it", listed),
        ]
        ask(self, "Split this code", parts, "Split", store)
        self._show(own)
