"""The panel for drawing the sample."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QSpinBox

from axle_desktop.text import counted
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.coding import Overview, draw_sample
from axle_ui import dialogs, tasks
from axle_ui.widgets import Panel, button, label, row


def _spin(name: str, value: int, least: int, most: int) -> QSpinBox:
    widget = QSpinBox(minimum=least, maximum=most)
    widget.setValue(value)
    widget.setAccessibleName(name)
    return widget


class SamplePanel(Panel):
    def __init__(self, vault: Vault, overview: Overview, drawn: Callable[[], None]) -> None:
        super().__init__(label("1. Sample", "heading"))
        self._vault, self._sample, self._drawn = vault, overview.sample, drawn
        sample = overview.sample
        how_many = "People per cell" if sample.cell_terms else "People"
        self._per_cell = _spin(how_many, sample.per_cell, 1, 1_000)
        self._seed = _spin("Seed", sample.seed, 0, 999_999_999)
        self._per_person = _spin("Units per person", 0 if sample.frozen else sample.per_person, 0, 1_000)
        self._per_person.setSpecialValueText("All")
        self._fresh = QCheckBox("Nobody from an earlier round")
        self._fresh.setChecked(True)
        self._practice = QCheckBox("From practice sessions")
        self._practice.setChecked(sample.practice)
        cells = f" from each {sample.cell_terms}," * bool(sample.cell_terms)
        about = f"People are drawn at random{cells} among the complete sessions."
        if sample.drawn:
            who = "practice sessions" if sample.practice else "people"
            about = f"{sample.people} {who}, {overview.units} units."
            about = f"Round {sample.rounds + (not sample.frozen)}." + f" {about}"
            about += f" Withdrawn since the draw: {sample.withdrawn}." * bool(sample.withdrawn)
        self.body.addWidget(label(about))
        pilot = (
            "A unit is one piece of text to code, such as an answer or an interview. For a pilot, take a few "
            "units per person. Reconcile, revise the codebook, and begin the next round."
        )
        self.body.addWidget(label(pilot, "quiet"))
        if short := sample.short_cells:
            names = (f"{' '.join(filter(None, (c.arm, c.stratum, c.scenario)))} ({c.drawn})" for c in short)
            self.body.addWidget(label(f"Cells with too few people: {', '.join(names)}.", "warning"))
        action = (
            button("Begin the next round…" if sample.frozen else "Draw again…", self._draw)
            if sample.drawn
            else button("Draw the sample", self._draw, "primary")
        )
        captions = label(how_many, wrap=False), label("Seed", wrap=False)
        units = label("Units per person", wrap=False), self._per_person
        self.body.addWidget(row(captions[0], self._per_cell, *units, captions[1], self._seed))
        self.body.addWidget(row(self._practice, *[self._fresh] * bool(sample.rounds), action))

    def _draw(self) -> None:
        warning = (
            "The new sample takes this one’s place, in the report too. Codes for people who are in both are "
            "kept; reconciling begins afresh, and a second coder needs a new vault."
        )
        title = "Draw again?"
        if self._sample.frozen:
            title = "Begin the next round?"
            warning = (
                "This round’s codes and agreement stay on record. The report’s results will come from the "
                "new sample, and a coder on another computer needs a new vault."
            )
        each = self._per_person.value()
        warning += f" It takes {counted(each, 'unit') if each else 'every unit'} from each person."
        if self._sample.drawn and not dialogs.confirm(self, title, warning, "Draw", danger=True):
            return
        seed, per_cell, practice = self._seed.value(), self._per_cell.value(), self._practice.isChecked()
        per_person, fresh = self._per_person.value(), self._fresh.isChecked()
        tasks.run(
            self,
            "Drawing the sample",
            lambda progress: draw_sample(
                self._vault,
                seed,
                per_cell,
                practice=practice,
                per_person=per_person,
                fresh=fresh,
                progress=progress,
            ),
            lambda _: self._drawn(),
        )
