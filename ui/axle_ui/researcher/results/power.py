"""Finding how many people a study needs, and printing its plan. The study editor shows it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from axle_desktop.study.plan import EFFECT, MOST_SIMULATED
from axle_desktop.study.schema import Study
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, field, label, message, row, say

if TYPE_CHECKING:
    from axle_desktop.workflows.planning import Power

_ABOUT = (
    "Power is the chance that the primary tests find an effect that is really there. The effect is in "
    f"standard deviations between people; the published study’s was {EFFECT}."
)


class PowerPanel(Panel):
    """It imports its workflow only when used, since that brings pandas and SciPy."""

    def __init__(self, sound_study: Callable[[], Study | None]) -> None:
        """`sound_study` gives the study as it stands, or tells the researcher why it can't be run."""
        self._sound_study = sound_study
        self._effect = QDoubleSpinBox(minimum=0, maximum=3, singleStep=0.05, value=EFFECT)
        self._people = QSpinBox(minimum=0, maximum=MOST_SIMULATED, singleStep=10)
        self._people.setSpecialValueText("The plan’s")
        self._result, self._saved = Panel(role="plain"), message("notice")
        super().__init__(
            label("How many people?", "heading"),
            label(_ABOUT, "quiet"),
            row(field("Effect", self._effect), field("Participants, in all arms", self._people)),
            row(
                button("Find the power", self._find), button("Save the plan for preregistration…", self._save)
            ),
            self._saved,
            self._result,
        )

    def forget(self) -> None:
        """Take away what was found, once the study has changed."""
        clear(self._result.body)
        say(self._saved, "")

    def _find(self) -> None:
        from axle_desktop.workflows import planning

        if study := self._sound_study():
            self.forget()
            find = partial(
                planning.find_power,
                study,
                planning.Assumptions(self._effect.value()),
                self._people.value() or None,
            )
            tasks.run(
                self,
                "Simulating studies",
                lambda progress: (found := find(progress), planning.picture(found)),
                self._show,
            )

    def _show(self, result: tuple["Power", bytes]) -> None:
        from axle_ui.researcher.results.blocks import Picture

        found, picture = result
        table = Table(
            "Power by number of participants",
            ["Participants", *(name.replace(", ", "\n") for name in found.curves)],
            most_rows=5,
        )
        table.fill(
            [(size, *(f"{share:.0%}" for share in shares)) for size, *shares in found.curves.itertuples()]
        )
        for widget in (
            *map(label, found.answers),
            Picture(picture, " ".join(found.answers)),
            table,
            label(found.assumptions, "quiet"),
        ):
            self._result.body.addWidget(widget)

    def _save(self) -> None:
        from axle_desktop.workflows import planning

        if (study := self._sound_study()) and (path := dialogs.save_file(self, "Save the plan", "plan.html")):
            planning.write_plan(study, path)
            say(self._saved, f"Saved {path}. Any later edit makes a new version, so save it again then.")
