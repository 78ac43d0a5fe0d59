"""Reading a forgotten passphrase out of its recovery file."""

from PySide6.QtGui import QHideEvent

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_ui import dialogs, preferences
from axle_ui.page import Page
from axle_ui.widgets import button, message, row, say


class RecoveryPage(Page):
    def __init__(self, vault: Vault | None) -> None:
        """Without a vault, the study key's file is asked for."""
        lead_in = (
            "Every vault has a small file beside it whose name ends in .recovery, and a host can "
            "save it from "
            "the unlock page. Make sure of who is asking before you read them the words."
        )
        super().__init__(vault, "Recover a passphrase", lead_in, width=680)  # type: ignore[arg-type]
        self._opened = vault
        self._words = message("code")
        self.add(row(button("Choose a recovery file…", self._recover, "primary")), self._words)
        self.body.addStretch()

    def _recover(self) -> None:
        say(self._words, "")
        folder = next((path.parent for path in preferences.known_vaults()), None)
        kinds = "Recovery files (*.recovery)"
        if (recovery := dialogs.open_file(self, "Choose the recovery file", kinds, start=folder)) and (
            key := self._opened or dialogs.open_file(self, "Choose the study key")
        ):
            say(self._words, vaults.recover(recovery, key))

    def hideEvent(self, event: QHideEvent) -> None:
        say(self._words, "")
