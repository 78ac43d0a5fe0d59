"""The first page: open a study, set up a laptop, start a study, or look around."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6 import QtCore, QtGui
from PySide6.QtCore import Signal

from axle_desktop import language
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_ui import dialogs, icons, preferences, tasks
from axle_ui.building import Building
from axle_ui.diagnosis import help_button
from axle_ui.start.base import StartPage
from axle_ui.tasks import Task
from axle_ui.widgets import Button, Panel, button, label, row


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
        self._icons: dict[Button, str] = {}
        self.add(Building())
        if vaults := preferences.known_vaults():
            buttons = [
                self._button(
                    tr("Unlock {name}", name=path.name),
                    partial(self.file_chosen.emit, path),
                    "lock-open",
                    "" if rank else "primary",
                )
                for rank, path in enumerate(vaults)
            ]
            self.add(Panel(label(tr("Studies on this computer"), "heading"), row(*buttons), role="tinted"))
        self._set_up = self._button(tr("Set up this laptop"), self._open_kit, "usb")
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
                row(self._button(tr("Start a study"), self.new_study_requested.emit, "pencil-ruler")),
            ),
            Panel(
                label(tr("I’m only looking"), "heading"),
                self._about_practice,
                row(
                    self._button(tr("Try a practice session"), self.practice_requested.emit, "play"),
                    self._button(tr("See an example report"), self._example, "chart-column"),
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
            from axle_desktop.workflows import guide

            self.add(label(tr(guide.MODEL_TRANSLATED), "hint"))
        self.body.addStretch()
        Task(self, lambda _: icons.archive(), self._adorn)
        Task(self, _find_kit, self._offer_kit)

    def _button(
        self, text: str, action: Callable[[], object], icon: str, role: Literal["", "primary"] = ""
    ) -> Button:
        """Its icon comes once the window is up, since opening the set of icons takes a tenth of the wait."""
        icons.keep_room(made := button(text, action, role))
        self._icons[made] = icon
        return made

    def _adorn(self, _: object) -> None:
        for each, name in self._icons.items():
            icons.adorn(each, name)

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
            lambda path: QtGui.QDesktopServices.openUrl(QtCore.QUrl.fromLocalFile(path)),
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
