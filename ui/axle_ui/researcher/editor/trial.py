"""Playing the study with made-up participants, and looking at the report and the exports that it gives."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QSpinBox, QWidget

from axle_desktop.study.schema import Study
from axle_desktop.workflows import trial
from axle_desktop.workflows.simulate import MOST_PEOPLE
from axle_ui import tasks
from axle_ui.layouts import clear
from axle_ui.researcher.editor.controls import Picker
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, field, label, row


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


class TrialPanel(Panel):
    def __init__(self, sound_study: Callable[[], Study | None]) -> None:
        """`sound_study` gives the study as it stands, or tells the researcher why it can't be run."""
        super().__init__()
        self._sound_study = sound_study
        self._people = QSpinBox(minimum=1, maximum=MOST_PEOPLE, value=24)
        self._people.setAccessibleName("Made-up participants")
        self._result = Panel(role="plain")
        about = "See the report and the exports that this study will give. Nothing is added to your data."
        play = button("Play the study", self._play, "primary")
        for widget in (
            label("Play it with made-up participants", "heading"),
            label(about, "quiet"),
            row(play, self._people, label("made-up participants")),
            self._result,
        ):
            self.body.addWidget(widget)

    def _play(self) -> None:
        if study := self._sound_study():
            clear(self._result.body)
            work = partial(trial.run, study, self._people.value())
            tasks.run(self, "Playing the study", work, self._show)

    def _show(self, result: trial.Trial) -> None:
        from axle_ui.researcher.results.blocks import Picture

        sheets, holder = {sheet.name: sheet for sheet in result.sheets}, Panel(role="plain")

        def show_sheet(name: str) -> None:
            clear(holder.body)
            holder.body.addWidget(table := Table(name, sheets[name].columns, most_rows=6))
            table.fill(sheets[name].rows)

        first = max(sheets, key=lambda name: len(sheets[name].rows) * len(sheets[name].columns))
        show_sheet(first)
        widgets: list[QWidget] = [
            label(
                f"{result.people} made-up people took part. Their answers are random, and show nothing.",
                "notice",
            ),
            row(
                button("Open the report", partial(_open, result.report)),
                button("Open the exports’ folder", partial(_open, result.exports)),
            ),
            field(
                "The first rows of an exported table",
                Picker(first, {name: name for name in sheets}, show_sheet),
            ),
            holder,
            label("The report’s figures", "strong"),
            *(Picture(png, name.replace("_", " ")) for name, png in result.figures.items()),
        ]
        for widget in widgets:
            self._result.body.addWidget(widget)
