"""The items: how many each person gets, their table, and the form of the chosen one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from axle_desktop.study.edits import ITEMS
from axle_desktop.study.terms import Place
from axle_desktop.workflows import importing
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.researcher.editor import forms
from axle_ui.researcher.editor.controls import Picker
from axle_ui.researcher.editor.importing import ImportDialog
from axle_ui.researcher.editor.parts import Editing, Part, action, panel
from axle_ui.table import Table
from axle_ui.widgets import Panel, columns, field, label, row

LABELLING: Place = ("design", "labelling")
_RARE = ("shuffle", "criteria")
_CELL_LENGTH = 48
_MEDIA = {
    "image": ("picture", "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp *.tif *.tiff)"),
    "sound": ("sound", "Sounds (*.mp3 *.ogg *.opus *.flac *.wav)"),
}


def section(editing: Editing) -> list[QWidget]:
    keys = [key for key in editing.draft.get(LABELLING) if key != "questions"]
    dealing = forms.widgets_for(editing, [(*LABELLING, key) for key in keys if key not in _RARE])
    rare = forms.more(editing, "More settings", [(*LABELLING, key) for key in _RARE])
    return [panel("Who gets which", "", columns(*dealing, most=2), rare), Items(editing)]


class _Rows(Sequence[list[str]]):
    """The table's cells, read from the draft as they come into view."""

    def __init__(self, editing: Editing, keys: Sequence[str]) -> None:
        self._items, self._keys = editing.draft.get(ITEMS), keys

    def read(self, items: list[Any]) -> None:
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        item = self._items[index]
        cells = [" ".join(item[key].split()) for key in self._keys]
        cells[-1] = cells[-1] or " ".join((item["alt_text"] or item["image"] or item["sound"]).split())
        cells[-1] = "(Attention check) " * item["attention_check"] + cells[-1]
        return [cell[:_CELL_LENGTH] + "…" * (len(cell) > _CELL_LENGTH) for cell in cells]


class Items(Part):
    def __init__(self, editing: Editing) -> None:
        super().__init__(editing, ITEMS, boxed=True)
        keys = ["id", *["scenario"] * bool(self.draft.design.scenarios), "text"]
        self._rows, self._count = _Rows(editing, keys), label("", "heading")
        self.stop = self._table = Table("Items", [key.capitalize() for key in keys], most_rows=5)
        self._table.setObjectName("items")
        self._detail = Panel(role="plain")
        sources = [
            action("+ Add an item", "add item", self._add, "small", "Add an item"),
            action("Import from a file…", "import", self._import, "small"),
        ]
        hint = label("CSV, TSV, XLSX, JSON or JSONL. You can also drop the file here.", "hint")
        self.add(self._count, row(*sources), hint, self._table, self.problems, self._detail)
        self._table.fill(self._rows)
        if len(self._rows):
            index = editing.open_entry(ITEMS) or 0
            self._table.selectRow(index)
            self._open(index)
        self._table.chosen.connect(self._chosen)
        self.sync()

    def showEvent(self, event: Any) -> None:
        self._table.scrollTo(self._table.currentIndex())

    def sync(self) -> None:
        items = self.draft.get(ITEMS)
        checks = sum(item["attention_check"] for item in items)
        counts = ((len(items) - checks, "item"), (checks, "attention check"))
        said = " and ".join(f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in counts if n)
        self._count.setText(said or "No items yet")
        self._rows.read(items)
        self._table.viewport().update()

    def _chosen(self) -> None:
        if (index := self._table.current) is not None:
            self._open(index)
            self.editing.looked_at.emit((*ITEMS, index))

    def _open(self, index: int) -> None:
        editing, item = self.editing, (*ITEMS, index)
        editing.opened[ITEMS] = index
        clear(self._detail.body)
        form = forms.Group(editing, item, without=["expected", *_MEDIA])
        name = self.draft.get(item)["id"]
        for part in (*(_Medium(editing, (*item, role)) for role in _MEDIA), _Expected(editing, item)):
            form.body.insertWidget(form.body.indexOf(form.problems), part)
        head = forms.across(label(f"Item {name}", "strong"), *forms.entry_actions(editing, item, name))
        form.body.insertWidget(0, head)
        self._detail.body.addWidget(form)
        form.show()

    def _add(self) -> None:
        index = self._table.current
        index = len(self._rows) if index is None else index + 1
        self.draft.add(ITEMS, index)
        self.editing.redraw.emit((*ITEMS, index, "text"))

    def _import(self) -> None:
        kinds = " ".join(f"*{ending}" for ending in importing.ENDINGS)
        if path := dialogs.open_file(self, "Choose a file of items", f"Items ({kinds});;Any file (*)"):
            import_items(self, self.editing, path)


def import_items(parent: QWidget, editing: Editing, path: Path) -> None:
    dialog = ImportDialog(parent, editing.draft, path)
    dialog.accepted.connect(lambda: editing.redraw.emit(ITEMS))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class _Medium(Part):
    """An item's picture or sound."""

    def __init__(self, editing: Editing, place: Place) -> None:
        super().__init__(editing, place)
        noun, self._kinds = _MEDIA[str(place[-1])]
        name = self.draft.get(place)
        self.stop = action(f"{'Another' if name else '+ Add a'} {noun}…", place, self._choose, "small")
        self.stop.setAccessibleName(f"{'Another' if name else 'Add a'} {noun}")
        remove = action(f"Remove the {noun}", (place, "remove"), partial(self._take, None), "link")
        self.add(row(*([label(name, wrap=False), self.stop, remove] if name else [self.stop])), self.problems)

    def _choose(self) -> None:
        if path := dialogs.open_file(self, "Choose a file", self._kinds):
            self._take(path)

    def _take(self, path: Path | None) -> None:
        tasks.run(
            self,
            "Copying it, without its metadata",
            lambda _: self.draft.take_medium(self.places[0], path),
            lambda _: self.editing.redraw.emit(None),
            cancellable=False,
        )


class _Expected(Part):
    """The right answers to an item, picked from those of the item form."""

    def __init__(self, editing: Editing, item: Place) -> None:
        super().__init__(editing, (*item, "expected"))
        for name, caption, choices, answer in self.draft.expected(item):
            picker = Picker(answer, choices, partial(self._expect, item, name))
            self.add(field(f"Expected answer: {caption}", picker))
            self.stop = picker if self.stop is self else self.stop
        self.add(self.problems)

    def _expect(self, item: Place, question_id: str, answer: str) -> None:
        self.draft.expect(item, question_id, answer)
        self.editing.edited.emit()
