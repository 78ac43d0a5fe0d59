"""Making a laptop's or an analyst's vault from a kit."""

from pathlib import Path

from axle_desktop.errors import AxleError
from axle_desktop.progress import Progress
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import stick, vaults
from axle_ui import dialogs, preferences, tasks
from axle_ui.start.base import StartPage
from axle_ui.start.passphrase import NewPassphrase
from axle_ui.widgets import button, field, label, line, message, row, say


class NewLaptopPage(StartPage):
    def __init__(self, kit_path: Path) -> None:
        self._study = vaults.study_in_kit(kit_path)
        super().__init__("Set up this laptop", f"For the study “{self._study.design.name}”.")
        self._kit = kit_path
        self._key: Path | None = None
        self._site = line("Name this site")
        self._passphrase = NewPassphrase()
        self._as_analyst, self._problem = message("notice"), message()
        if preferences.known_vaults():
            again = (
                "This computer already has a vault. If it is for the same study, unlock it and drop "
                "the kit on it instead."
            )
            self.add(label(again, "warning"))
        self.add(
            field("Name this site", self._site, "For example, the name of your centre or town."),
            self._passphrase,
            self._as_analyst,
            self._problem,
            row(
                button("Make the vault", self._make, "primary"),
                button("I’m an analyst with the study key…", self._choose_key, "link"),
                button("Back to the start", self.cancelled.emit, "link"),
            ),
        )
        self.body.addStretch()
        self.setFocusProxy(self._site)

    def _choose_key(self) -> None:
        self._key = dialogs.open_file(self, "Choose the study key")
        say(
            self._as_analyst,
            f"With {self._key.name}, this vault will merge and analyse." if self._key else "",
        )

    def _make(self) -> None:
        try:
            site, passphrase = vaults.site_name(self._site.text()), self._passphrase.confirmed()
        except AxleError as error:
            self._failed(error)
            return

        def work(progress: Progress) -> tuple[Vault, str]:
            vault = vaults.create_from_kit(vaults.free_path(site), self._kit, site, passphrase, self._key)
            return vault, "" if self._key else self._take_model(progress)

        tasks.run(self, "Setting up", work, self._made, self._failed, cancellable=False)

    def _take_model(self, progress: Progress) -> str:
        """From the stick that the kit came on. Returns what went wrong, which the Models page can mend."""
        try:
            stick.take_model(self._kit, self._study, progress)
        except AxleError as error:
            return str(error)
        return ""

    def _made(self, outcome: tuple[Vault, str]) -> None:
        vault, trouble = outcome
        if trouble:
            dialogs.tell(self, "The model wasn’t copied", trouble)
        self.opened.emit(vault)

    def _failed(self, error: Exception) -> None:
        say(self._problem, dialogs.describe(error))
