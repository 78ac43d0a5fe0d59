"""Preparing a stick that sets up a laptop."""

from pathlib import Path

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import packaged, stick, study_key, vaults
from axle_ui import dialogs, tasks
from axle_ui.choices import Tick
from axle_ui.page import Page
from axle_ui.researcher.sealing import SealingPanel
from axle_ui.widgets import Panel, button, label, message, row, say


class StickPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = "One stick sets up any number of laptops, with no network. It holds nobody’s answers."
        super().__init__(vault, "Prepare a stick", lead_in, width=820)
        self._archives: dict[Path, Tick] = {}
        self._sealing = SealingPanel(vault)
        self._listed = Panel(role="plain")
        self._kit, self._model = label(), label()
        self._written, self._problem = message("notice"), message("warning")
        about_app = (
            "This app is always included. For laptops with another system, add that system’s download."
            if packaged.app_folder()
            else "Add the download for each system that the laptops have."
        )
        self.add(
            Panel(
                label("The kit", "strong"), self._kit, label("The interviewer’s model", "strong"), self._model
            ),
            Panel(
                label("The app", "strong"),
                label(about_app),
                self._listed,
                row(button("Add an archive…", self._choose_archives)),
            ),
            self._sealing,
            row(button("Write to a stick…", self._write, "primary")),
            self._written,
            self._problem,
        )
        self.body.addStretch()
        self._offer(packaged.app_archives())

    def refresh(self) -> None:
        say(self._written, "")
        say(self._problem, "")
        self._sealing.refresh()
        about = vaults.about(self.vault)
        self._kit.setText(f"“{about.study.design.name}”, version {about.version}.")
        self._model.setText(stick.model_status(about.study))

    def _offer(self, archives: list[Path]) -> None:
        for archive in archives:
            if archive not in self._archives:
                self._archives[archive] = Tick(archive.name, checked=True)
                self._listed.body.addWidget(self._archives[archive])
        self._listed.setVisible(bool(self._archives))

    def _choose_archives(self) -> None:
        kinds = f"axle downloads ({' '.join(packaged.ARCHIVES)})"
        self._offer(dialogs.open_files(self, "Choose the app’s archives", kinds))

    def _write(self) -> None:
        study_key.require_copy(self.vault)
        if drive := dialogs.choose_folder(self, "Choose the stick"):
            self.refresh()
            chosen = [archive for archive, tick in self._archives.items() if tick.isChecked()]
            tasks.run(
                self,
                "Preparing the stick",
                lambda progress: stick.prepare(self.vault, drive, chosen, progress),
                self._done,
                lambda error: say(self._problem, dialogs.describe(error)),
            )

    def _done(self, prepared: stick.Prepared) -> None:
        written = dialogs.written_to(prepared.folder, on_stick=not prepared.on_own_disk)
        say(self._written, f"{written} Its READ ME tells a host what to do.")
        say(self._problem, " ".join([*prepared.on_own_disk, *prepared.notes]))
