"""Preparing a stick that sets up a laptop."""

from pathlib import Path

from axle_desktop.llm import catalogue
from axle_desktop.study.versions import short
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import hosting, packaged, stick
from axle_ui import dialogs, tasks
from axle_ui.choices import Tick
from axle_ui.page import Page
from axle_ui.widgets import Card, button, label, message, row, say


class StickPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = "One stick sets up any number of laptops, with no network. It holds nobody’s answers."
        super().__init__(vault, "Prepare a stick", lead_in, width=820)
        self._archives: dict[Path, Tick] = {}
        self._listed = Card(role="plain")
        self._kit, self._model = label(), label()
        self._written, self._problem = message("notice"), message("warning")
        about_app = (
            "This app is always included. For laptops with another system, add that system’s download."
            if packaged.app_folder()
            else "Add the download for each system that the laptops have."
        )
        self.add(
            Card(label("The kit", "strong"), self._kit),
            Card(label("The model", "strong"), self._model),
            Card(
                label("The app", "strong"),
                label(about_app),
                self._listed,
                row(button("Add an archive…", self._choose_archives)),
            ),
            row(button("Write to a stick…", self._write, "primary")),
            self._written,
            self._problem,
        )
        self.body.addStretch()
        self._offer(packaged.app_archives())

    def refresh(self) -> None:
        study = self.vault.study
        wanted = study.design.model
        self._kit.setText(f"“{study.design.name}”, version {short(self.vault.settings.version)}.")
        if not hosting.needs_model(study):
            self._model.setText("This study uses none.")
        elif model := catalogue.find(wanted.sha256):
            self._model.setText(f"{model.name}, {catalogue.size_in_words(model.size)}.")
        else:
            self._model.setText(f"{wanted.name} isn’t on this computer. Get it on the Models page first.")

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
        if drive := dialogs.choose_folder(self, "Choose the stick"):
            say(self._written, "")
            say(self._problem, "")
            chosen = [archive for archive, tick in self._archives.items() if tick.isChecked()]
            tasks.run(
                self,
                "Preparing the stick",
                lambda progress: stick.prepare(self.vault, drive, chosen, progress),
                self._done,
                lambda error: say(self._problem, dialogs.describe(error)),
            )

    def _done(self, prepared: stick.Prepared) -> None:
        say(
            self._written,
            f"{prepared.folder.name} is on the stick, and was read back whole. Its READ ME tells a host "
            "what to do. Eject the stick before you pull it out.",
        )
        say(self._problem, " ".join(prepared.notes))
