"""The first page: try a session, set up a laptop, start a study, or open a vault."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from axle_desktop.progress import Progress
from axle_ui import dialogs, preferences
from axle_ui.diagnosis import help_button
from axle_ui.start.base import StartPage
from axle_ui.tasks import Task
from axle_ui.widgets import Panel, button, label, row


class WelcomePage(StartPage):
    practice_requested = Signal()
    file_chosen = Signal(object)
    new_study_requested = Signal()
    models_requested = Signal()
    recovery_requested = Signal()

    def __init__(self) -> None:
        super().__init__(
            "axle",
            "Annotation studies that begin with the annotator’s own experience. Nothing leaves "
            "this computer.",
        )
        vaults = preferences.known_vaults()
        if vaults:
            buttons = [
                button(f"Unlock {path.name}", partial(self.file_chosen.emit, path), "" if rank else "primary")
                for rank, path in enumerate(vaults)
            ]
            self.add(Panel(label("Vaults on this computer", "heading"), row(*buttons)))
        self._found_kit = Panel(role="tinted")
        self._found_kit.hide()
        self._about_practice = label("A whole session of the built-in study. Nothing is kept.")
        self._models = button("Models", self.models_requested.emit)
        practice = button("Try a practice session", self.practice_requested.emit, "" if vaults else "primary")
        self.add(
            self._found_kit,
            Panel(
                label("See what a participant sees", "heading"),
                self._about_practice,
                row(practice, self._models),
            ),
            Panel(
                label("I’m hosting sessions", "heading"),
                label("Open the kit that the researcher gave you, or drag it onto this window."),
                row(button("Open a kit…", partial(self._choose, "Choose the kit", "Kits (*.axlekit)"))),
            ),
            Panel(
                label("I’m a researcher", "heading"),
                label(
                    "Make the lead vault, in which you edit the study, prepare laptops, merge and analyse."
                ),
                row(button("Start a study", self.new_study_requested.emit)),
            ),
            row(
                button("Open a vault…", partial(self._choose, "Choose the vault", "Vaults (*.axle)"), "link"),
                button("Recover a passphrase", self.recovery_requested.emit, "link"),
                button(
                    "Restore a lost vault…",
                    partial(self._choose, "Choose one of its backups", "Backups (backup-*.axle)"),
                    "link",
                ),
                help_button(self),
            ),
        )
        self.body.addStretch()
        Task(self, _find_kit, self._offer_kit)

    def _offer_kit(self, kit: Path | None) -> None:
        if kit and not preferences.known_vaults():
            self._found_kit.body.addWidget(label("A study’s kit came with this app", "heading"))
            set_up = button("Set up this laptop", partial(self.file_chosen.emit, kit), "primary")
            self._found_kit.body.addWidget(set_up)
            self._found_kit.show()
            set_up.setFocus()
        Task(self, _has_model, self._offer_model)

    def _offer_model(self, has_model: bool) -> None:
        if not has_model:
            self._models.setText("Get a model")
            self._about_practice.setText(
                f"{self._about_practice.text()} Until you get a model, its questions are scripted."
            )

    def _choose(self, title: str, kinds: str) -> None:
        if path := dialogs.open_file(self, title, kinds):
            self.file_chosen.emit(path)


def _find_kit(progress: Progress) -> Path | None:
    from axle_desktop.workflows import packaged

    return packaged.find_kit()


def _has_model(progress: Progress) -> bool:
    """The import is slow, so it waits until the window is up."""
    from axle_desktop.workflows import models

    return models.any_installed()
