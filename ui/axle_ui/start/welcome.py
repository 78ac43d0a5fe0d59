"""The first page: open a study, set up a laptop, start a study, or look around."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices

from axle_desktop import language
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_desktop.workflows import guide
from axle_ui import dialogs, preferences, tasks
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
            "axle", tr("Studies in the field, without a network. Nothing leaves this computer by itself.")
        )
        if vaults := preferences.known_vaults():
            buttons = [
                button(
                    tr("Unlock {name}", name=path.name),
                    partial(self.file_chosen.emit, path),
                    "" if rank else "primary",
                    "lock-open",
                )
                for rank, path in enumerate(vaults)
            ]
            self.add(Panel(label(tr("Studies on this computer"), "heading"), row(*buttons), role="tinted"))
        self._set_up = button(tr("Set up this laptop"), self._open_kit, icon="usb")
        self._kit: Path | None = None
        self._about_practice = label(tr("A whole session of the built-in study. Nothing is kept."))
        self._models = button(tr("Models"), self.models_requested.emit, "link")
        self.add(
            Panel(
                label(tr("I’m hosting sessions"), "heading"),
                label(tr("Plug in the researcher’s stick. The study’s file on it ends in .axlekit.")),
                row(self._set_up),
            ),
            Panel(
                label(tr("I’m a researcher"), "heading"),
                label(
                    tr(
                        "Design a study, prepare laptops and analyse what comes back. These pages are in "
                        "English."
                    )
                ),
                row(button(tr("Start a study"), self.new_study_requested.emit, icon="pencil-ruler")),
            ),
            Panel(
                label(tr("I’m only looking"), "heading"),
                self._about_practice,
                row(
                    button(tr("Try a practice session"), self.practice_requested.emit, icon="play"),
                    button(tr("See an example report"), self._example, icon="chart-column"),
                    self._models,
                ),
            ),
            row(
                button(tr("Open another study…"), partial(self._choose, "*.axle"), "link"),
                button(tr("Recover a passphrase"), self.recovery_requested.emit, "link"),
                button(tr("Restore from a backup…"), partial(self._choose, "backup-*.axle"), "link"),
                help_button(self),
            ),
        )
        if language.in_use() != language.ENGLISH:
            self.add(label(tr(guide.MODEL_TRANSLATED), "hint"))
        self.body.addStretch()
        Task(self, _find_kit, self._offer_kit)

    def _offer_kit(self, kit: Path | None) -> None:
        if kit and not preferences.known_vaults():
            self._kit = kit
            self._set_up.setFocus()
        Task(self, _has_model, self._offer_model)

    def _offer_model(self, has_model: bool) -> None:
        if not has_model:
            self._models.setText(tr("Get a model"))
            scripted = tr("Until you get a model, its questions are scripted.")
            self._about_practice.setText(f"{self._about_practice.text()} {scripted}")

    def _open_kit(self) -> None:
        if self._kit:
            self.file_chosen.emit(self._kit)
        else:
            self._choose("*.axlekit")

    def _choose(self, pattern: str) -> None:
        if path := dialogs.open_file(self, tr("Choose the file"), f"axle ({pattern})"):
            self.file_chosen.emit(path)

    def _example(self) -> None:
        tasks.run(
            self,
            tr("Making up a study’s results"),
            _example,
            lambda path: QDesktopServices.openUrl(QUrl.fromLocalFile(path)),
        )


# These imports are slow, so they wait until the window is up.


def _example(progress: Progress) -> Path:
    from axle_desktop.workflows import trial

    return trial.example(progress)


def _find_kit(progress: Progress) -> Path | None:
    from axle_desktop.workflows import packaged

    return packaged.find_kit()


def _has_model(progress: Progress) -> bool:
    from axle_desktop.workflows import models

    return models.any_installed()
