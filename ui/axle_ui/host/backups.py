"""Backups, restoring from them, and wiping the vault when the study ends."""

from pathlib import Path

from PySide6.QtCore import Signal

from axle_desktop.exchange.results import Merged
from axle_desktop.records.log import Outcome
from axle_desktop.vault import backups
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from axle_desktop.workflows.overview import overview
from axle_ui import dates, dialogs, tasks
from axle_ui.page import Page
from axle_ui.widgets import Card, button, label, message, row, say

_WORD = "wipe"


class BackupsPage(Page):
    wiped = Signal()

    def __init__(self, vault: Vault) -> None:
        lead_in = (
            f"A backup is made after every session and merge, and the last {backups.KEEP} are kept, "
            "under the same passphrase."
        )
        super().__init__(vault, "Backups", lead_in, width=820)
        self._last, self._second, self._outcome = label(), label(), message("notice")
        self._forget = button("Stop using it", lambda: self._use(None), "link")
        self.add(
            self._outcome,
            Card(
                self._last,
                row(button("Back up now", self._back_up), button("Restore from backups", self._restore)),
            ),
            Card(
                label("A second drive", "heading"),
                self._second,
                row(button("Choose a drive…", self._choose), self._forget),
            ),
        )
        if vault.settings.role is not Role.LEAD:
            text = "When the researcher says that the study is over, delete this vault and its backups."
            self.add(
                Card(
                    label("The end of the study", "heading"),
                    label(text),
                    row(button("Wipe this vault…", self._wipe, "danger")),
                )
            )
        self.add(label(f"This vault is {vault.path}", "quiet"))
        self.body.addStretch()

    def refresh(self) -> None:
        held = self.vault.settings
        made = (
            f"The last backup was made {dates.shown(held.backed_up)}."
            if held.backed_up
            else "There is no backup yet."
        )
        self._last.setText(f"{made} Restoring adds what the backups hold, and undoes nothing newer.")
        none = (
            "If this computer is lost, so are the backups on it. Choose a stick or a card to get a "
            "copy of each."
        )
        self._second.setText(
            f"Each backup is also written to {held.second_drive}." if held.second_drive else none
        )
        self._forget.setVisible(bool(held.second_drive))

    def _report(self, *lines: str) -> None:
        say(self._outcome, "\n\n".join(lines))
        self.refresh()

    def _back_up(self) -> None:
        tasks.run(
            self,
            "Backing up",
            lambda _: self.vault.back_up(),
            lambda warnings: self._report("A backup was made and read back.", *warnings),
            cancellable=False,
        )

    def _choose(self) -> None:
        if drive := dialogs.choose_folder(self, "Choose the second drive"):
            self._use(drive)

    def _use(self, drive: Path | None) -> None:
        old = backups.second_folder(self.vault.settings)
        self.vault.change(second_drive=drive and str(drive.resolve()))
        if old and old != backups.second_folder(self.vault.settings):
            left = f"Withdrawals no longer reach the backups in {old}. Delete that folder."
            dialogs.tell(self, "Backups are left on the old drive", left)
        self._back_up()

    def _restore(self) -> None:
        def done(merged: Merged) -> None:
            gained = sum(each.sessions[Outcome.NEW] + each.sessions[Outcome.LONGER] for each in merged.files)
            self._report(
                f"Backups read: {len(merged.files)}. Sessions added or made longer: {gained}.",
                *merged.troubles,
            )

        tasks.run(
            self,
            "Restoring",
            lambda progress: exchange.merge(self.vault, exchange.backups_of(self.vault), progress),
            done,
        )

    def _wipe(self) -> None:
        counts = overview(self.vault)
        text = "This deletes the vault and its backups, for good."
        if counts.unconfirmed:
            listed = "\n".join(
                f"• Scenario {each.scenario}, begun {dates.shown(each.began)}" for each in counts.unconfirmed
            )
            text += (
                "\n\nNo update has confirmed that the researcher has these sessions. If they "
                "haven’t, wiping loses "
                f"them. Hand over a bundle and wait for an update first.\n\n{listed}"
            )
        if counts.withdrawals_to_hand_over:
            text += "\n\nThere are withdrawals that no bundle has carried to the researcher yet."
        typed = dialogs.ask_text(
            self, "Wipe this vault?", text, f"Type “{_WORD}” to go on", "Wipe", danger=True
        )
        if typed is not None and typed.strip().casefold() != _WORD:
            self._report(f"Nothing was wiped: the word typed wasn’t “{_WORD}”.")
        elif typed is not None:
            try:
                warnings = vaults.wipe(self.vault)
                dialogs.tell(
                    self, "The vault is wiped", "\n\n".join(["It and its backups are deleted.", *warnings])
                )
            finally:
                self.wiped.emit()
