"""The card for drawing the sample."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QSpinBox

from axle_desktop.coding import sampling
from axle_desktop.coding.state import Coding
from axle_desktop.vault.vault import Vault
from axle_ui import dialogs, tasks
from axle_ui.widgets import Card, button, label, row


def _spin(name: str, value: int, least: int, most: int) -> QSpinBox:
    widget = QSpinBox(minimum=least, maximum=most)
    widget.setValue(value)
    widget.setAccessibleName(name)
    return widget


class SampleCard(Card):
    def __init__(self, vault: Vault, coding: Coding, drawn: Callable[[], None]) -> None:
        super().__init__(label("1. Sample", "heading"))
        self._vault, self._coding, self._drawn = vault, coding, drawn
        draw, practice = coding.draw, bool(coding.sample and coding.sample.practice)
        self._per_cell = _spin("People per cell", draw.per_cell if draw else sampling.PER_CELL, 1, 1_000)
        self._seed = _spin("Seed", draw.seed if draw else sampling.SEED, 0, 999_999_999)
        self._practice = QCheckBox("From practice sessions")
        self._practice.setChecked(practice)
        about = "People are drawn at random from each arm × stratum × scenario, among the complete sessions."
        if draw:
            people, total = len(set(coding.session_of.values())), sum(cell.drawn for cell in draw.cells)
            about = f"{people} {'practice sessions' if practice else 'people'}, {len(coding.units)} units."
            about += f" Withdrawn since the draw: {total - people}." * (people < total)
        self.body.addWidget(label(about))
        if draw and (short := [cell for cell in draw.cells if cell.drawn < draw.per_cell]):
            names = (f"{' '.join(filter(None, (c.arm, c.stratum, c.scenario)))} ({c.drawn})" for c in short)
            self.body.addWidget(label(f"Cells with too few people: {', '.join(names)}.", "warning"))
        action = (
            button("Draw again…", self._draw) if draw else button("Draw the sample", self._draw, "primary")
        )
        captions = label("People per cell", wrap=False), label("Seed", wrap=False)
        self.body.addWidget(row(captions[0], self._per_cell, captions[1], self._seed, self._practice, action))

    def _draw(self) -> None:
        warning = (
            "The new sample takes this one’s place, in the report too. Codes for people who are in both are "
            "kept; reconciling begins afresh, and a second coder needs a new vault."
        )
        if self._coding.sample and not dialogs.confirm(self, "Draw again?", warning, "Draw", danger=True):
            return
        seed, per_cell, practice = self._seed.value(), self._per_cell.value(), self._practice.isChecked()
        tasks.run(
            self,
            "Drawing the sample",
            lambda progress: sampling.draw(self._vault, seed, per_cell, practice=practice, progress=progress),
            lambda _: self._drawn(),
        )
