"""Backups, restoring from them, and wiping the vault when the study ends."""

from pathlib import Path

from PySide6.QtCore import Signal

from axle_desktop.exchange.results import Merged
from axle_desktop.language import marked, tr
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, desk, overview, vaults
from axle_ui import dates, dialogs, tasks
from axle_ui.diagnosis import help_button
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, label, message, row, say

_WORD = marked("erase")


class BackupsPage(Page):
    wiped = Signal()

    def __init__(self, vault: Vault) -> None:
        lead_in = tr(
            "A backup is made after every session, under the same passphrase. The last {keep} are "
            "kept, and one goes only when a newer one holds all its work.",
            keep=backups.KEEP,
        )
        super().__init__(vault, tr("Backups"), lead_in, width=820)
        self._last, self._second, self._outcome = label(), label(), message("notice")
        self._warnings, about = message("warning"), vaults.about(vault)
        self._forget = button(tr("Stop using it"), lambda: self._use(None), "link")
        self.add(
            self._outcome,
            self._warnings,
            Panel(
                self._last,
                row(
                    button(tr("Back up now"), self._back_up),
                    button(tr("Restore from backups"), self._restore),
                ),
            ),
            Panel(
                label(tr("A second drive"), "heading"),
                self._second,
                row(button(tr("Choose a drive…"), self._choose), self._forget),
            ),
        )
        if about.role is not Role.LEAD or desk.desk(vault).expired:
            text = tr("When the researcher says that the study is over, erase its data from this computer.")
            self.add(
                Panel(
                    label(tr("The end of the study"), "heading"),
                    label(text),
                    row(button(tr("Erase everything…"), self._wipe, "danger")),
                )
            )
        self.add(
            label(
                tr("The study’s data is in one locked file, called the vault: {path}", path=about.path),
                "quiet",
            ),
            row(help_button(self, vault)),
        )
        self.body.addStretch()

    def refresh(self) -> None:
        held = backups.state(self.vault)
        made = (
            tr("The last backup was made {last}.", last=dates.shown(held.last))
            if held.last
            else tr("There is no backup yet.")
        )
        self._last.setText(
            tr("{made} Restoring adds what the backups hold, and undoes nothing newer.", made=made)
        )
        none = tr(
            "If this computer is lost, so are the backups on it. Choose a stick or a card to get a "
            "copy of each."
        )
        self._second.setText(
            tr(
                "While {second_drive} is plugged in, it gets a copy of each backup.",
                second_drive=held.second_drive,
            )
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
            tr("Backing up"),
            lambda _: backups.back_up(self.vault),
            lambda warnings: self._report(
                tr("A backup was made on this computer, and read back."), *warnings
            ),
            cancellable=False,
        )

    def _choose(self) -> None:
        if drive := dialogs.choose_folder(self, tr("Choose the second drive")):
            self._use(drive)

    def _use(self, drive: Path | None) -> None:
        tasks.run(
            self,
            tr("Backing up"),
            lambda _: backups.use_drive(self.vault, drive),
            lambda warnings: self._report(*warnings or [tr("A backup was made and read back.")]),
            cancellable=False,
        )

    def _restore(self) -> None:
        def done(merged: Merged) -> None:
            read = sum(not each.refusal for each in merged.files)
            self._report(
                tr(
                    "Files read: {read}. Sessions added or made longer: {gained}.",
                    read=read,
                    gained=merged.gained,
                ),
                *merged.troubles,
            )

        tasks.run(
            self, tr("Restoring"), lambda progress: backups.restore_into(self.vault, progress=progress), done
        )

    def _wipe(self) -> None:
        word = tr(_WORD)
        text = tr("This deletes the study’s data and its backups from this computer, for good.")
        if risks := overview.at_risk(self.vault):
            sessions = overview.overview(self.vault).unconfirmed
            listed = "\n".join(
                "• " + tr("The session from {began}", began=dates.shown(each.began)) for each in sessions
            )
            text = "\n\n".join(
                filter(
                    None, [tr("{text} It may hold the only copy of some work.", text=text), *risks, listed]
                )
            )
        typed = dialogs.ask_text(
            self,
            tr("Erase everything?"),
            text,
            tr("Type “{word}” to go on", word=word),
            tr("Erase"),
            danger=True,
        )
        if typed is not None and typed.strip().casefold() != word.casefold():
            self._report(tr("Nothing was erased: the word typed wasn’t “{word}”.", word=word))
        elif typed is not None:
            try:
                warnings = vaults.wipe(self.vault)
                dialogs.tell(
                    self,
                    tr("Everything is erased"),
                    "\n\n".join(
                        [tr("The study’s data is deleted, with its backups on this computer."), *warnings]
                    ),
                )
            finally:
                self.wiped.emit()
