"""Revising the codebook."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLineEdit, QWidget

from axle_desktop.coding.codebook import KEYS, Codebook
from axle_desktop.study.folder import CODEBOOK
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import coding
from axle_ui import dialogs
from axle_ui.layouts import clear
from axle_ui.researcher.coding.screens import Screen
from axle_ui.widgets import Panel, button, field, label, line, row

Values = dict[str, Any]


def _text(values: Values, key: str, name: str) -> QLineEdit:
    widget = line(name, values.get(key, ""))
    widget.setPlaceholderText(name)
    widget.setCursorPosition(0)
    widget.textChanged.connect(partial(values.__setitem__, key))
    return widget


def _tick(values: Values, key: str, name: str) -> QCheckBox:
    widget = QCheckBox(name)
    widget.setChecked(values.get(key, False))
    widget.toggled.connect(partial(values.__setitem__, key))
    return widget


class CodebookScreen(Screen):
    def __init__(self, vault: Vault, summary: coding.CodebookSummary) -> None:
        super().__init__()
        start, self._kinds = summary.codebook, {each.id: each.description for each in summary.kinds}
        self._vault, self._saved = vault, start.model_dump(mode="json")["dimensions"]
        self._chooser, self._form = QComboBox(), Panel()
        self._chooser.currentIndexChanged.connect(self._draw)
        self.setFocusProxy(self._chooser)
        about = (
            "A revision needs no new study version. Renaming or redefining a code keeps its codings. "
            "Don’t quote participants in a definition: a withdrawal doesn’t erase the codebook."
        )
        actions = row(
            button("Save the revision", self._save, "primary"),
            button("Close", self.leave),
            button("Add a dimension", self._add_dimension, "link"),
            button("Load from a file…", self._load, "link"),
            button("Save to a file…", self._export, "link"),
        )
        for widget in (label(about, "quiet"), actions, field("Dimension", self._chooser), self._form):
            self.body.addWidget(widget)
        self.body.addStretch()
        self._take(start)

    def _take(self, book: Codebook) -> None:
        self._dimensions: list[Values] = book.model_dump(mode="json")["dimensions"]
        self._list(0)

    def _list(self, current: int) -> None:
        self._chooser.clear()
        self._chooser.addItems([each["label"] for each in self._dimensions])
        self._chooser.setCurrentIndex(current)

    def _draw(self) -> None:
        clear(self._form.body)
        if (place := self._chooser.currentIndex()) < 0:
            return
        values = self._dimensions[place]
        name, unit = _text(values, "label", "Name"), QComboBox()
        name.textChanged.connect(partial(self._chooser.setItemText, place))
        kinds = dict(self._kinds)
        kinds.setdefault(values["unit"], f"{values['unit']} (which this study doesn’t ask for)")
        unit.addItems(list(kinds.values()))
        unit.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        unit.setCurrentIndex(list(kinds).index(values["unit"]))
        unit.currentIndexChanged.connect(lambda index: values.update(unit=list(kinds)[index]))
        more = button("Add a code", partial(self._add_code, values))
        more.setEnabled(len(values["codes"]) < len(KEYS))
        for widget in (
            field("Name", name),
            field("Question to the coder", _text(values, "question", "Question to the coder")),
            field("What is coded", unit),
            _tick(values, "several", "A unit may have several codes"),
            *(self._code(values["codes"], number) for number in range(len(values["codes"]))),
            row(more, button("Remove this dimension", partial(self._remove_dimension, place), "danger")),
        ):
            self._form.body.addWidget(widget)

    def _code(self, codes: list[Values], number: int) -> QWidget:
        code, key = codes[number], KEYS[number]
        top = QWidget()
        columns = QHBoxLayout(top)
        columns.setContentsMargins(0, 8, 0, 0)
        columns.addWidget(label(key, "strong", wrap=False))
        columns.addWidget(_text(code, "label", f"Name of code {key}"), 1)
        columns.addWidget(_text(code, "definition", f"Definition of code {key}"), 2)
        remove = button(f"Remove code {key}", partial(self._remove_code, codes, number), "link")
        ticks = _tick(code, "situated", "Counts as situated"), _tick(code, "alone", "Rules out the others")
        panel = Panel(top, row(*ticks, remove), role="plain")
        panel.body.setSpacing(0)
        return panel

    def _add_code(self, values: Values) -> None:
        values["codes"].append({"label": ""})
        self._draw()
        self._form.findChildren(QLineEdit)[-2].setFocus()

    def _remove_code(self, codes: list[Values], number: int) -> None:
        del codes[number]
        self._draw()

    def _add_dimension(self) -> None:
        codes = [{"label": "Yes"}, {"label": "No"}]
        self._dimensions.append({"label": "New dimension", "unit": next(iter(self._kinds)), "codes": codes})
        self._list(len(self._dimensions) - 1)

    def _remove_dimension(self, place: int) -> None:
        del self._dimensions[place]
        self._list(0)

    def _save(self) -> None:
        revised = coding.edited_codebook(self._vault, self._dimensions)
        undone = coding.decisions_undone_by(self._vault, revised)
        warning = f"Decisions that rest on what you removed would have to be made again: {undone}."
        if not undone or dialogs.confirm(self, "Save this revision?", warning, "Save", danger=True):
            coding.revise_codebook(self._vault, revised)
            self.left.emit()

    def _load(self) -> None:
        if path := dialogs.open_file(self, "Load a codebook", "Codebooks (*.toml)"):
            self._take(coding.load_codebook(self._vault, path))

    def _export(self) -> None:
        revised = coding.edited_codebook(self._vault, self._dimensions)
        if path := dialogs.save_file(self, "Save the codebook", CODEBOOK):
            coding.write_codebook(revised, path)

    @property
    def unsaved(self) -> bool:
        return bool(self._dimensions != self._saved)

    def may_close(self) -> bool:
        question = "Leave the codebook?", "Your changes to it aren’t saved.", "Discard them"
        return not self.unsaved or dialogs.confirm(self, *question, danger=True)
