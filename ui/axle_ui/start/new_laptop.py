"""Making a laptop's or an analyst's vault from a kit."""

from pathlib import Path

from axle_desktop.errors import AxleError
from axle_desktop.language import tr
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
        super().__init__(
            tr("Set up this laptop"), tr("For the study “{name}”.", name=self._study.design.name)
        )
        self._kit = kit_path
        self._key: Path | None = None
        self._site = line(tr("Name this site"))
        self._passphrase = NewPassphrase()
        self._as_analyst, self._problem = message("notice"), message()
        if preferences.known_vaults():
            again = tr(
                "This computer already has a study. If it is the same one, unlock it and drop this file "
                "on it instead."
            )
            self.add(label(again, "warning"))
        self.add(
            field(tr("Name this site"), self._site, tr("For example, the name of your centre or town.")),
            self._passphrase,
            self._as_analyst,
            self._problem,
            row(
                button(tr("Finish setting up"), self._make, "primary"),
                button(tr("I’m an analyst with the study key…"), self._choose_key, "link"),
                button(tr("Back to the start"), self.cancelled.emit, "link"),
            ),
        )
        self.body.addStretch()
        self.setFocusProxy(self._site)
        self._passphrase.entered.connect(self._make)

    def _choose_key(self) -> None:
        self._key = dialogs.open_file(self, tr("Choose the study key"))
        say(
            self._as_analyst,
            tr("With {name}, this computer can open and analyse the sessions.", name=self._key.name)
            if self._key
            else "",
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

        tasks.run(self, tr("Setting up"), work, self._made, self._failed, cancellable=False)

    def _take_model(self, progress: Progress) -> str:
        """From the stick that the kit came on. Returns what went wrong, which the Models page can mend."""
        try:
            stick.take_languages(self._kit)
            stick.take_model(self._kit, self._study, progress)
        except AxleError as error:
            return str(error)
        return ""

    def _made(self, outcome: tuple[Vault, str]) -> None:
        vault, trouble = outcome
        if trouble:
            dialogs.tell(self, tr("The model wasn’t copied"), trouble)
        self.opened.emit(vault)

    def _failed(self, error: Exception) -> None:
        say(self._problem, dialogs.describe(error))
