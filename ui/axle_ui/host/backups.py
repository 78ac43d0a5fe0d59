"""Backups, restoring from them, and wiping the vault when the study ends."""

from pathlib import Path

from PySide6.QtCore import Signal

from axle_desktop.exchange.results import Merged
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, overview, vaults
from axle_ui import dates, dialogs, tasks
from axle_ui.diagnosis import help_button
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, label, message, row, say

_WORD = "wipe"


class BackupsPage(Page):
    wiped = Signal()

    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "A backup is made after every session and merge, under the same passphrase. "
            f"The last {backups.KEEP} are kept, and one goes only when a newer one holds all its work."
        )
        super().__init__(vault, "Backups", lead_in, width=820)
        self._last, self._second, self._outcome = label(), label(), message("notice")
        self._warnings, about = message("warning"), vaults.about(vault)
        self._forget = button("Stop using it", lambda: self._use(None), "link")
        self.add(
            self._outcome,
            self._warnings,
            Panel(
                self._last,
                row(button("Back up now", self._back_up), button("Restore from backups", self._restore)),
            ),
            Panel(
                label("A second drive", "heading"),
                self._second,
                row(button("Choose a drive…", self._choose), self._forget),
            ),
        )
        if about.role is not Role.LEAD:
            text = "When the researcher says that the study is over, delete this vault and its backups."
            self.add(
                Panel(
                    label("The end of the study", "heading"),
                    label(text),
                    row(button("Wipe this vault…", self._wipe, "danger")),
                )
            )
        self.add(label(f"This vault is {about.path}", "quiet"), row(help_button(self, vault)))
        self.body.addStretch()

    def refresh(self) -> None:
        held = backups.state(self.vault)
        made = (
            f"The last backup was made {dates.shown(held.last)}." if held.last else "There is no backup yet."
        )
        self._last.setText(f"{made} Restoring adds what the backups hold, and undoes nothing newer.")
        none = (
            "If this computer is lost, so are the backups on it. Choose a stick or a card to get a "
            "copy of each."
        )
        self._second.setText(
            f"While {held.second_drive} is plugged in, it gets a copy of each backup."
            if held.second_drive
            else none
        )
        self._forget.setVisible(bool(held.second_drive))
        say(self._warnings, "\n\n".join(held.warnings))

    def _report(self, *lines: str) -> None:
        self.refresh()
        say(self._outcome, "\n\n".join(each for each in lines if each not in self._warnings.text()))

    def _back_up(self) -> None:
        tasks.run(
            self,
            "Backing up",
            lambda _: backups.back_up(self.vault),
            lambda warnings: self._report("A backup was made on this computer, and read back.", *warnings),
            cancellable=False,
        )

    def _choose(self) -> None:
        if drive := dialogs.choose_folder(self, "Choose the second drive"):
            self._use(drive)

    def _use(self, drive: Path | None) -> None:
        tasks.run(
            self,
            "Backing up",
            lambda _: backups.use_drive(self.vault, drive),
            lambda warnings: self._report(*warnings or ["A backup was made and read back."]),
            cancellable=False,
        )

    def _restore(self) -> None:
        def done(merged: Merged) -> None:
            read = sum(not each.refusal for each in merged.files)
            self._report(
                f"Files read: {read}. Sessions added or made longer: {merged.gained}.", *merged.troubles
            )

        tasks.run(
            self, "Restoring", lambda progress: backups.restore_into(self.vault, progress=progress), done
        )

    def _wipe(self) -> None:
        text = "This deletes the vault and its backups, for good."
        if risks := overview.at_risk(self.vault):
            sessions = overview.overview(self.vault).unconfirmed
            listed = "\n".join(
                f"• {f'Scenario {each.scenario}' if each.scenario else 'A session'}, "
                f"begun {dates.shown(each.began)}"
                for each in sessions
            )
            text = "\n\n".join(
                filter(None, [f"{text} It may hold the only copy of some work.", *risks, listed])
            )
        typed = dialogs.ask_text(
            self, "Wipe this vault?", text, f"Type “{_WORD}” to go on", "Wipe", danger=True
        )
        if typed is not None and typed.strip().casefold() != _WORD:
            self._report(f"Nothing was wiped: the word typed wasn’t “{_WORD}”.")
        elif typed is not None:
            try:
                warnings = vaults.wipe(self.vault)
                dialogs.tell(
                    self,
                    "The vault is wiped",
                    "\n\n".join(["It is deleted, with its backups on this computer.", *warnings]),
                )
            finally:
                self.wiped.emit()
