"""Unlocking a vault, and restoring one that won't open."""

from pathlib import Path

from axle_desktop.exchange.results import Merged
from axle_desktop.language import tr
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, overview, startup, vaults
from axle_ui import dialogs, tasks
from axle_ui.diagnosis import help_button
from axle_ui.start.base import StartPage
from axle_ui.widgets import Panel, button, field, label, line, message, row, say


class UnlockPage(StartPage):
    def __init__(self, path: Path, *, drive: Path | None = None, still_open: Vault | None = None) -> None:
        """With `drive`, the vault is gone and its backups are there.

        `still_open` only needs showing again.
        """
        super().__init__(
            tr("Unlock {name}", name=path.name) if path.exists() else tr("Restore {name}", name=path.name),
            str(path.parent),
        )
        self._path, self._drive, self._still_open = path, drive, still_open
        self._entry = line(tr("Passphrase"), secret=True)
        self._entry.returnPressed.connect(self._try)
        self._problem = message()
        self._restoring = Panel(
            label(
                tr(
                    "Restoring starts afresh from all that the backups hold, and adds whatever can still be "
                    "read in damaged files. The damaged file is kept, and withdrawn answers stay erased. If "
                    "there is a second drive, plug it in first."
                )
            ),
            row(
                button(tr("Restore from backups"), self._restore),
                button(tr("Restore from another drive…"), self._restore_from),
            ),
        )
        self._restoring.hide()
        self.add(
            field(
                tr("Passphrase"),
                self._entry,
                tr("Or your PIN.") * bool(still_open and vaults.has_pin(still_open)),
            ),
            self._problem,
            row(
                button(tr("Unlock") if path.exists() else tr("Restore"), self._try, "primary"),
                button(tr("I’ve forgotten it"), self._forgotten, "link"),
                button(tr("Back to the start"), self.cancelled.emit, "link"),
            ),
            self._restoring,
            row(help_button(self, path=path)),
        )
        self.body.addStretch()
        self.setFocusProxy(self._entry)

    def _try(self) -> None:
        typed = self._entry.text()
        if self._still_open and vaults.admits(self._still_open, typed):
            self.opened.emit(self._still_open)
        elif self._still_open:
            self._failed(WrongPassphrase(self._path))
        elif self._path.exists():
            tasks.run(
                self,
                tr("Unlocking"),
                lambda _: vaults.unlock(self._path, typed),
                self.opened.emit,
                self._failed,
                cancellable=False,
            )
        else:
            self._restore()

    def _failed(self, error: Exception) -> None:
        say(self._problem, dialogs.describe(error))
        if isinstance(error, Damaged) or not self._path.exists():
            self._restoring.show()
        self._entry.selectAll()

    def _restore_from(self) -> None:
        if drive := dialogs.choose_folder(self, tr("Choose the drive that holds the backups")):
            self._drive = drive
            self._restore()

    def _restore(self) -> None:
        typed = self._entry.text()
        tasks.run(
            self,
            tr("Restoring"),
            lambda progress: backups.restore(self._path, typed, self._drive, progress),
            self._restored,
            self._failed,
            cancellable=False,
        )

    def _restored(self, outcome: tuple[Vault, Merged]) -> None:
        vault, merged = outcome
        count = tr("Sessions on this computer: {count}.", count=len(overview.overview(vault).sessions))
        dialogs.tell(self, tr("The study’s data is restored"), "\n\n".join([count, *merged.troubles]))
        self.opened.emit(vault)

    def _forgotten(self) -> None:
        text = tr(
            "Save the recovery file, and send it to the researcher in any way you like. It holds no "
            "answers, and only the study key opens it. They will read the passphrase back to you.\n\nIf"
            " you are the researcher, go back to the start and choose “Recover a passphrase”."
        )
        if dialogs.confirm(self, tr("Forgotten passphrase"), text, tr("Save the recovery file…")) and (
            target := dialogs.save_file(self, tr("Save the recovery file"), startup.recovery_name(self._path))
        ):
            vaults.copy_recovery_file(self._path, target)
            dialogs.tell(self, tr("Saved"), tr("Send {target} to the researcher.", target=target))
