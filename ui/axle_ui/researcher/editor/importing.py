"""Taking items from a file: its columns on one side, and its first items as participants will see them."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from axle_desktop.study.item import MOST_ITEMS
from axle_desktop.study.itemfiles.reading import Choices, Found
from axle_desktop.workflows.editing import Draft
from axle_desktop.workflows.importing import ROLES, errors_in
from axle_ui import dialogs, tasks, theme
from axle_ui.choices import Tick
from axle_ui.item_panel import ItemPanel
from axle_ui.layouts import Column, clear
from axle_ui.researcher.editor.controls import Picker
from axle_ui.researcher.editor.findings import listed
from axle_ui.widgets import button, label, row

_HEADER = {"": "Work it out", "yes": "Headings", "no": "An item"}
_UNDECIDED = "\0"


class ImportDialog(QDialog):
    """Accepted once the draft has the items."""

    def __init__(self, parent: QWidget, draft: Draft, path: Path) -> None:
        super().__init__(parent)
        self._draft, self._file, self._choices = draft, draft.item_file(path), Choices()
        self.setWindowTitle(f"Items from {path.name}")
        self._settings, self._preview = Column(420, margin=12), Column(640, margin=12)
        self._add = button("Add to the study’s items", partial(self._take, replacing=False))
        self._replace = button("Replace the study’s items", partial(self._take, replacing=True), "primary")
        layout = QVBoxLayout(self)
        layout.addLayout(across := QHBoxLayout(), 1)
        across.addWidget(self._settings, 2)
        across.addWidget(self._preview, 3)
        layout.addWidget(bar := row(self._replace, self._add, button("Cancel", self.reject)))
        bar.setContentsMargins(24, 0, 24, 0)
        room = self.screen().availableSize() * 0.92
        self.resize(min(theme.px(1_100), room.width()), min(theme.px(700), room.height()))
        self._choose()

    def _choose(self, **changes: Any) -> None:
        self._choices = choices = replace(self._choices, **changes)
        for each in (self._add, self._replace):
            each.setEnabled(False)
        title = f"Reading {self._file.path.name}"
        tasks.run(self, title, lambda _: self._file.preview(choices), self._show, cancellable=False)

    def _note(self, name: str, value: Any) -> None:
        """For a choice that doesn't change the preview."""
        self._choices = replace(self._choices, **{name: value})

    def _show(self, found: Found) -> None:
        focused = self.focusWidget()
        focus = focused.accessibleName() if focused else ""
        for column in (self._settings, self._preview):
            clear(column.body)
        self._settings.add(label("Which column is what?", "heading"), self._columns(found))
        self._settings.add(*self._options(found))
        self._preview.add(label("The first items, as participants will see them", "heading"))
        if faults := errors_in(found):
            self._preview.add(label(listed(faults, "\n\n"), "warning"))
        study = self._draft.showing(found.items)
        for item in found.items:
            self._preview.add(label(" · ".join(filter(None, (item.id, item.scenario))), "hint"))
            self._preview.add(ItemPanel(item, study))
        if kept := list(dict.fromkeys(name for item in found.items for name in item.columns)):
            self._preview.add(label(f"Kept for analysis, and never shown: {', '.join(kept)}", "quiet"))
        for column in (self._settings, self._preview):
            column.body.addStretch()
        for each in (self._add, self._replace):
            each.setEnabled(bool(found.items) and not faults)
        for widget in self._settings.findChildren(QWidget):
            if focus and widget.accessibleName() == focus and not widget.isHidden():
                widget.setFocus()

    def _columns(self, found: Found) -> QWidget:
        choices, layout, fields = self._choices, found.layout, dict[str, QWidget]()
        if len(found.sheets) > 1:
            sheets = ({} if found.sheet else {"": "Choose…"}) | {name: name for name in found.sheets}
            fields["Sheet"] = Picker(found.sheet, sheets, lambda name: self._choose(sheet=name, columns={}))
        first = {None: "", True: "yes", False: "no"}
        header = {word: flag for flag, word in first.items()}
        fields["The first row is"] = Picker(
            first[choices.header], _HEADER, lambda word: self._choose(header=header[word], columns={})
        )
        scenarios = [each.id for each in self._draft.design.scenarios]
        for role, title in ROLES.items() if layout else ():
            assert layout is not None
            if role == "scenario" and (not scenarios or choices.scenario):
                continue
            offered = {"": "Make ids" if role == "id" else "None"} | {name: name for name in layout.names}
            value = layout.names[layout.columns[role]] if role in layout.columns else ""
            if role in layout.undecided:
                offered, value = {_UNDECIDED: "Choose…"} | offered, _UNDECIDED
            fields[title] = Picker(value, offered, partial(self._pick, role))
        if len(scenarios) > 1:
            offered = {"": "As the file says"} | {name: name for name in scenarios}
            fields["Put all in scenario"] = Picker(
                choices.scenario, offered, lambda name: self._choose(scenario=name)
            )
        return _form(fields)

    def _pick(self, role: str, name: str) -> None:
        self._choose(columns={**self._choices.columns, role: name})

    def _options(self, found: Found) -> list[QWidget]:
        choices = self._choices
        decode = Tick("Decode HTML entities, such as &amp;", choices.decode_entities)
        decode.toggled.connect(lambda on: self._choose(decode_entities=on))
        skip = Tick("Leave out rows that can’t be read", choices.skip_bad_rows)
        skip.toggled.connect(lambda on: self._choose(skip_bad_rows=on))
        size = QSpinBox(maximum=MOST_ITEMS, value=choices.sample)
        size.setSpecialValueText("All")
        seed = QSpinBox(maximum=999_999_999, value=choices.seed)
        size.valueChanged.connect(partial(self._note, "sample"))
        seed.valueChanged.connect(partial(self._note, "seed"))
        columns = {"": "Nothing"} | {name: name for name in (found.layout.names if found.layout else ())}
        balance = Picker(choices.balance, columns, partial(self._note, "balance"))
        sample = _form({"How many": size, "Equally many of each": balance, "Seed": seed})
        return [decode, skip, label("Draw a sample", "heading"), sample]

    def _take(self, *, replacing: bool) -> None:
        read = partial(self._file.read, self._choices)
        tasks.run(self, f"Reading {self._file.path.name}", read, partial(self._confirm, replacing))

    def _confirm(self, replacing: bool, found: Found) -> None:
        if faults := errors_in(found):
            dialogs.tell(self, "No items were taken", listed(faults, "\n\n"))
            return
        count = len(self._draft.values["items"])
        fate = f"They will {'replace all' if replacing else 'be added to the'} {count:,} items in the study."
        escaped = "Some texts hold HTML entities, such as &amp;. To decode them, cancel and tick that option."
        told = [
            fate,
            *[escaped] * (found.has_entities and not self._choices.decode_entities),
            *found.problems,
        ]
        title = f"Take {len(found.items):,} of the {found.read:,} items in {self._file.path.name}?"
        if dialogs.confirm(self, title, listed(told, "\n\n"), "Take them"):
            self._draft.take_items(found.items, replace=replacing)
            self.accept()


def _form(fields: dict[str, QWidget]) -> QWidget:
    holder = QWidget()
    form = QFormLayout(holder, rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapLongRows)
    form.setContentsMargins(0, 0, 0, 0)
    for name, widget in fields.items():
        widget.setAccessibleName(name)
        form.addRow(label(name, wrap=False), widget)
    return holder
