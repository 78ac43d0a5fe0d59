"""A form for any part of a study: groups of fields, and lists whose entries are edited one at a time."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from axle_desktop.study import templates
from axle_desktop.study.fields import Kind, entry_name, spec_at, value_at, within
from axle_desktop.study.problems import Problem
from axle_desktop.study.terms import Place
from axle_desktop.text import count_words
from axle_desktop.workflows.editing import MODEL_HASH, MODEL_NAME, Draft
from axle_ui import dialogs
from axle_ui.layouts import clear
from axle_ui.researcher.editor.controls import control
from axle_ui.table import Table
from axle_ui.widgets import Card, button, label, message, row, say

_CELL_LENGTH = 48
_MOST_COLUMNS = 4


class Field(Card):
    """One value, with its help, its word count and its problems."""

    def __init__(self, draft: Draft, place: Place, edited: Callable[[Place], None]) -> None:
        super().__init__(role="plain")
        self._draft, self.place, self._edited = draft, place, edited
        self._spec = spec = spec_at(place)
        self.control = control(spec, draft.get(place), draft.choices(place), self._store)
        self.control.setAccessibleName(spec.title)
        self.control.setAccessibleDescription(spec.help)
        self._aside, self._problems = message("quiet"), message("warning")
        self.body.setSpacing(4)
        if spec.kind is not Kind.FLAG:
            self.body.addWidget(label(spec.title, "strong"))
            if hint := f"{spec.help} {'One on each line.' * (spec.kind is Kind.LINES)}".strip():
                self.body.addWidget(label(hint, "quiet"))
        for widget in (self.control, self._aside, self._problems):
            self.body.addWidget(widget)
        self._original = None
        if place[0] == "text" and spec.kind is not Kind.LINES:
            self._original = value_at(templates.study().text.model_dump(), place[1:])
        self._comment()

    def _store(self, value: Any) -> None:
        self._draft.set(self.place, value)
        self._comment()
        self._edited(self.place)

    def _comment(self) -> None:
        value, remarks = self._draft.get(self.place), []
        if self._spec.kind is Kind.PROSE:
            remarks.append(f"Words: {count_words(value)}")
        if self._original not in (None, value) and self._draft.get(("design", "language")) != "en":
            remarks.append(f"In English: {self._original}")
        say(self._aside, "\n".join(remarks))

    def mark(self, problems: Iterable[Problem]) -> None:
        say(self._problems, "\n".join(each.message for each in problems if within(each.place, self.place)))

    def reveal(self, place: Place) -> QWidget:
        return self.control


class Form(Card):
    edited = Signal()

    def __init__(self, draft: Draft, places: Iterable[Place]) -> None:
        super().__init__(role="plain")
        self._draft = draft
        self._parts: dict[Place, Field | Entries] = {}
        self.body.setSpacing(16)
        for place in places:
            self._add(place, self)

    def _add(self, place: Place, holder: Card) -> None:
        spec = spec_at(place)
        if spec.kind in (Kind.GROUP, Kind.TEXTS):
            card = Card(label(spec.title, "heading"), *([label(spec.help, "quiet")] if spec.help else []))
            card.body.setSpacing(14)
            holder.body.addWidget(card)
            for key in self._draft.get(place):
                self._add((*place, key), card)
            return
        make = Entries if spec.kind is Kind.ENTRIES else Field
        self._parts[place] = make(self._draft, place, self._edited)
        holder.body.addWidget(self._parts[place])

    def _edited(self, place: Place) -> None:
        if place == MODEL_NAME:
            self._parts[MODEL_HASH].reveal(MODEL_HASH).setProperty("text", self._draft.get(MODEL_HASH))
        self.edited.emit()

    def mark(self, problems: list[Problem]) -> None:
        for part in self._parts.values():
            part.mark(problems)

    def reveal(self, place: Place) -> QWidget:
        """The widget that edits a place, or the nearest to it."""
        near = (part for own, part in self._parts.items() if within(place, own) or within(own, place))
        return next(near, next(iter(self._parts.values()))).reveal(place)


class Entries(Card):
    """A table of a list's entries, and a form for the chosen one."""

    def __init__(self, draft: Draft, place: Place, edited: Callable[[Place], None]) -> None:
        super().__init__()
        self._draft, self.place, self._edited = draft, place, edited
        self._spec = spec = spec_at(place)
        texts = [name for name, each in spec.fields.items() if each.kind in (Kind.LINE, Kind.PROSE)]
        self._columns = texts[:_MOST_COLUMNS]
        self._problems: list[Problem] = []
        self._rows: list[list[str]] = []
        self._form: Form | None = None
        self._table = Table(spec.title, [spec.fields[name].title for name in self._columns], most_rows=6)
        self._add = button("Add", self._insert)
        self._remove = button("Remove", self._delete, "danger")
        self._up = button("Move up", lambda: self._move(-1))
        self._down = button("Move down", lambda: self._move(1))
        self._detail, self._message = Card(role="plain"), message("warning")
        for widget in (
            label(spec.title, "heading"),
            *([label(spec.help, "quiet")] if spec.help else []),
            self._table,
            row(self._add, self._up, self._down, self._remove),
            self._message,
            self._detail,
        ):
            self.body.addWidget(widget)
        self._table.chosen.connect(self._open)
        self._list(0)

    def _cells(self, entry: dict[str, Any]) -> list[str]:
        cells = (" ".join(entry[name].split()) for name in self._columns)
        return [cell[:_CELL_LENGTH] + "…" * (len(cell) > _CELL_LENGTH) for cell in cells]

    def _list(self, chosen: int) -> None:
        self._rows = [self._cells(entry) for entry in self._draft.get(self.place)]
        self._table.fill(self._rows)
        self._table.selectRow(min(chosen, len(self._rows) - 1))

    def _open(self) -> None:
        index, count = self._table.current, len(self._rows)
        clear(self._detail.body)
        self._form = None
        self._add.setEnabled(count < self._spec.maximum)
        self._remove.setEnabled(index is not None and count > self._spec.minimum)
        self._up.setEnabled(bool(index))
        self._down.setEnabled(index is not None and index < count - 1)
        if index is not None:
            self._form = Form(self._draft, [(*self.place, index, name) for name in self._spec.fields])
            self._form.edited.connect(self._entry_edited)
            self._detail.body.addWidget(self._form)
            self._form.show()
        self.mark(self._problems)

    def _entry_edited(self) -> None:
        index = self._table.current or 0
        self._rows[index] = self._cells(self._draft.get((*self.place, index)))
        model = self._table.model()
        model.dataChanged.emit(model.index(index, 0), model.index(index, len(self._columns) - 1))
        self._edited(self.place)

    def _rearranged(self, chosen: int) -> None:
        self._problems = []
        self._list(chosen)
        self._edited(self.place)

    def _insert(self) -> None:
        index = len(self._rows) if self._table.current is None else self._table.current + 1
        self._draft.add(self.place, index)
        self._rearranged(index)
        self.reveal((*self.place, index)).setFocus()

    def _delete(self) -> None:
        index = self._table.current or 0
        entry = (*self.place, index)
        name, items = entry_name(self._draft.get(entry), index), self._draft.items_of(entry)
        loss = f"Its {len(items)} items go with it." if items else " · ".join(self._rows[index])
        if dialogs.confirm(self, f"Remove {name}?", loss, "Remove", danger=True):
            self._draft.remove(self.place, index)
            self._rearranged(index)

    def _move(self, step: int) -> None:
        index = self._table.current or 0
        self._draft.move(self.place, index, index + step)
        self._rearranged(index + step)

    def mark(self, problems: list[Problem]) -> None:
        self._problems = problems
        here = (self.place, (*self.place, self._table.current))
        say(self._message, "\n".join(each.message for each in problems if each.place in here))
        if self._form:
            self._form.mark(problems)

    def reveal(self, place: Place) -> QWidget:
        with suppress(IndexError):
            self._table.selectRow(int(place[len(self.place)]))
            if self._form:
                return self._form.reveal(place)
        return self._table
