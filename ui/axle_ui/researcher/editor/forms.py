"""The form for any part of a study, made from its schema."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy, QWidget

from axle_desktop.errors import BadInput
from axle_desktop.study.fields import Shape
from axle_desktop.study.terms import Place
from axle_ui import dialogs
from axle_ui.researcher.editor import words
from axle_ui.researcher.editor.controls import Picker, Ticks, control
from axle_ui.researcher.editor.parts import Editing, Fold, Part, action
from axle_ui.widgets import Panel, field, label, message, row, say

_SUMMARY = ("title", "label", "prompt", "theme", "id")
_SUMMARY_LENGTH = 60
_DERIVED = ("id", "sha256")
"""Typed fields that an edit to another field can change."""


def widget_for(editing: Editing, place: Place) -> QWidget:
    shape = editing.draft.spec(place).shape
    if shape is Shape.ENTRIES:
        return Entries(editing, place)
    return Group(editing, place) if shape in (Shape.GROUP, Shape.TEXTS) else Field(editing, place)


def widgets_for(editing: Editing, places: Iterable[Place]) -> list[QWidget]:
    return [widget_for(editing, place) for place in places]


def more(editing: Editing, title: str, places: list[Place]) -> Fold:
    return Fold(editing, title, places, partial(widgets_for, editing, places))


def across(*widgets: QWidget, stretched: int = 1) -> QWidget:
    """Side by side. The first `stretched` of them share the room that is left."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, int(index < stretched))
    return holder


class Field(Part):
    """One value, with its help and its problems. Some are hidden while there is nothing to pick."""

    def __init__(self, editing: Editing, place: Place, *, bare: bool = False) -> None:
        """A `bare` one has no title or help on show."""
        super().__init__(editing, place)
        self.place = place
        spec, choices = words.worded(place, self.draft.spec(place)), self.draft.choices(place)
        self.stop = control(
            replace(spec, help="") if bare else spec, self.draft.get(place), choices, self._store
        )
        self.stop.setAccessibleName(spec.title)
        self.stop.setAccessibleDescription(spec.help)
        self._bare, self._remark, self._refusal = bare, message("quiet"), message("warning")
        self.body.setSpacing(4)
        if bare and isinstance(self.stop, QLineEdit):
            self.stop.setPlaceholderText(spec.title)
        if spec.shape is not Shape.FLAG and not bare:
            lines = " One on each line." * (spec.shape is Shape.LINES and choices is None)
            self.add(label(spec.title, "strong"))
            if hint := (spec.help + lines).strip():
                self.add(label(hint, "hint"))
        self._remark.setProperty("role", "hint")
        self.add(self.stop, self._remark, self._refusal, self.problems)
        self.sync()

    def _store(self, value: Any) -> None:
        try:
            self.draft.set(self.place, value)
            say(self._refusal, "")
        except BadInput as refusal:
            say(self._refusal, str(refusal))
        self.editing.edited.emit()

    def sync(self) -> None:
        value, widget = self.draft.get(self.place), self.stop
        if isinstance(widget, Picker | Ticks):
            choices = self.draft.choices(self.place) or {}
            widget.offer(value, choices)
            idle = not any(choices) and self.place[-1] in words.ONLY_WITH_CHOICES
            if idle or self.parentWidget():
                self.setHidden(idle)
        elif self.place[-1] in _DERIVED and self._refusal.isHidden() and not widget.hasFocus():
            with QSignalBlocker(widget):
                widget.setProperty("text", value)
        say(self._remark, "" if self._bare else self.draft.remark(self.place))


class Group(Part):
    """A group's fields, with the rare ones folded away."""

    def __init__(
        self, editing: Editing, place: Place, *, without: Iterable[str] = (), fold: bool = True
    ) -> None:
        super().__init__(editing, place)
        left_out = {"kind", *without}
        keys = sorted(
            (key for key in self.draft.get(place) if key not in left_out), key=words.LAST.__contains__
        )
        rare = [key for key in keys if fold and key in words.RARE and place[0] != "text"]
        shown = widgets_for(editing, [(*place, key) for key in keys if key not in rare])
        self.body.setSpacing(12)
        self.add(*shown, self.problems)
        if rare:
            self.add(more(editing, "More settings", [(*place, key) for key in rare]))
        self.stop = next((each.stop for each in shown if isinstance(each, Part)), self)


def entry_actions(editing: Editing, entry: Place, name: str, arrows: str = "↑↓") -> list[QWidget]:
    """The buttons that move and remove an entry."""
    draft, place, index = editing.draft, entry[:-1], int(entry[-1])
    count = len(draft.get(place))

    def move(to: int) -> None:
        draft.move(entry, to)
        opened = editing.opened.get(place)
        editing.opened[place] = {index: to, to: index}.get(opened, opened)  # type: ignore[arg-type]
        if focused := buttons[to > index]:
            focused.setObjectName(repr(((*place, to), to > index)))
        editing.redraw.emit(None)
        editing.looked_at.emit((*place, to))

    def remove() -> None:
        lost = draft.items_lost_with(entry)
        loss = f"Its {lost} items go with it."
        if not lost or dialogs.confirm(buttons[0], f"Remove {name}?", loss, "Remove", danger=True):
            draft.remove(entry)
            editing.opened[place] = None
            editing.redraw.emit(None)

    buttons: list[QWidget] = [
        action(arrows[0], (entry, False), partial(move, index - 1), "tool", f"Move earlier “{name}”"),
        action(arrows[1], (entry, True), partial(move, index + 1), "tool", f"Move later “{name}”"),
        action("✕", (entry, "remove"), remove, "tool", f"Remove “{name}”"),
    ]
    for widget, possible in zip(
        buttons, (index, index < count - 1, count > draft.spec(place).minimum), strict=True
    ):
        widget.setEnabled(bool(possible))
    return buttons


def adders(editing: Editing, place: Place, index: int | None = None) -> list[QWidget]:
    """A button for each kind of entry that can be added to a list, at `index` or else at its end."""
    spec, count = editing.draft.spec(place), len(editing.draft.get(place))
    buttons: list[QWidget] = []
    for kind, each in spec.kinds.items():
        caption = each.title if kind else f"Add {words.one_of(place)}"
        act = partial(add_entry, editing, place, count if index is None else index, kind)
        buttons.append(
            action(f"+ {caption}", (place, kind), act, "small", f"Add: {caption}" if kind else caption)
        )
        buttons[-1].setEnabled(count < spec.maximum)
    return buttons


def add_entry(editing: Editing, place: Place, index: int, kind: str = "") -> None:
    editing.draft.add(place, index, kind)
    editing.redraw.emit((*place, index))


def duplicator(editing: Editing, entry: Place, name: str) -> QWidget:
    def duplicate() -> None:
        editing.draft.duplicate(entry)
        editing.redraw.emit((*entry[:-1], int(entry[-1]) + 1))

    widget = action("Duplicate", (entry, "copy"), duplicate, "link", f"Duplicate “{name}”")
    widget.setEnabled(len(editing.draft.get(entry[:-1])) < editing.draft.spec(entry[:-1]).maximum)
    return widget


class Entries(Part):
    """A list, one entry to a line."""

    def __init__(self, editing: Editing, place: Place, *, titled: bool = True) -> None:
        super().__init__(editing, place)
        spec = words.worded(place, self.draft.spec(place))
        fields = [each for kind in spec.kinds.values() for each in kind.fields.values()]
        small = len(fields) <= 4 and all(each.shape in (Shape.LINE, Shape.FLAG) for each in fields)
        small = small and "title" not in spec.kinds[""].fields
        self.body.setSpacing(6)
        if titled:
            self.add(label(spec.title, "strong"), *([label(spec.help, "hint")] if spec.help else []))
        for index in range(len(self.draft.get(place))):
            self.add((_Line if small else _Entry)(editing, (*place, index)))
        buttons = adders(editing, place)
        self.add(self.problems, row(*buttons))
        self.stop = buttons[0]


class _Line(Part):
    """An entry that is edited in its line, such as an option. Its rare fields open below it."""

    def __init__(self, editing: Editing, entry: Place) -> None:
        super().__init__(editing, entry)
        place, index, fields = entry[:-1], int(entry[-1]), self.draft.spec(entry).fields
        main = [
            key for key in fields if key not in words.RARE or self.draft.choices((*entry, key)) is not None
        ]
        inline = [Field(editing, (*entry, key), bare=True) for key in main]
        name = f"{words.one_of(place).partition(' ')[2]} {index + 1}"
        for each in inline:
            each.stop.setAccessibleName(f"{each.stop.accessibleName()} of {name}")
        self.stop = inline[0].stop
        if isinstance(self.stop, QLineEdit):
            self.stop.returnPressed.connect(self._next)
        rest = [(*entry, key) for key in fields if key not in main]
        if editing.wanted in rest:
            editing.opened[place] = index
        opener = action(
            "⋯", (entry, "open"), partial(editing.toggle, entry), "tool", f"More settings “{name}”"
        )
        tools = [*[opener] * bool(rest), *entry_actions(editing, entry, name)]
        if not rest:
            opener.deleteLater()
        wide = sum(fields[key].shape is Shape.LINE for key in main)
        self.add(across(*inline, *tools, stretched=wide), self.problems)
        if editing.opened.get(place) == index and rest:
            self.add(Panel(*widgets_for(editing, rest), role="tinted"))

    def _next(self) -> None:
        """Enter goes to the next line, which is added if there is none."""
        place, index = self.places[0][:-1], int(self.places[0][-1]) + 1
        if index < len(self.draft.get(place)):
            self.editing.redraw.emit((*place, index))
        elif index < self.draft.spec(place).maximum:
            add_entry(self.editing, place, index)


class _Entry(Part):
    """An entry that is one line until it is opened, such as a question."""

    def __init__(self, editing: Editing, entry: Place) -> None:
        super().__init__(editing, entry)
        opened = editing.open_entry(entry[:-1]) == entry[-1] or editing.wanted == entry
        if opened:
            editing.opened[entry[:-1]] = int(entry[-1])
        self.setProperty("role", "open" if opened else "entry")
        self.body.setContentsMargins(6, 2, 6, 2)
        self._head = action("", (entry, "open"), partial(editing.toggle, entry), "entry")
        self._head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._head.setAccessibleDescription("Open" if opened else "Closed")
        self._sign, self.stop, name = "▾" if opened else "▸", self._head, self._name()
        kinds = self.draft.spec(entry[:-1]).kinds
        kind = [] if "" in kinds else [label(self.draft.spec(entry).title, "hint", wrap=False)]
        self.add(across(self._head, *kind, *entry_actions(editing, entry, name)), self.problems)
        self.sync()
        if opened:
            form = Group(editing, entry)
            form.body.setContentsMargins(8, 0, 8, 10)
            if kind:
                titles = {key: each.title for key, each in kinds.items()}
                picker = Picker(self.draft.get(entry)["kind"], titles, self._change_kind)
                picker.setObjectName(repr((entry, "kind")))
                form.body.insertWidget(2, field("Kind", picker))
                form.add(duplicator(editing, entry, name))
            self.add(form)

    def _name(self) -> str:
        held = self.draft.get(self.places[0])
        name = " ".join(next((held[key] for key in _SUMMARY if held.get(key)), "").split())
        return name[:_SUMMARY_LENGTH] + "…" * (len(name) > _SUMMARY_LENGTH)

    def sync(self) -> None:
        self._head.setText(f"{self._sign} {int(self.places[0][-1]) + 1}. {self._name()}")
        self._head.setAccessibleName(self._name())

    def _change_kind(self, kind: str) -> None:
        self.draft.change_kind(self.places[0], kind)
        self.editing.redraw.emit(None)
