"""The host's PIN, and changing the passphrase."""

from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.start.passphrase import NewPassphrase
from axle_ui.widgets import Panel, button, field, label, line, message, row, say


class AccessPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, tr("PIN and passphrase"), width=760)
        self._pin = line(tr("A new PIN"), secret=True)
        self._outcome, self._problem = message("notice"), message()
        self._changing = Panel(role="plain")
        about_pin = tr(
            "With a PIN, you needn’t type the passphrase in front of anyone. It lets you leave a "
            "session, or come back after a pause, until you lock or close the app. After five wrong "
            "tries, only the passphrase works."
        )
        about_change = tr("Do this when a host leaves, or if someone may have seen the note.")
        self.add(
            self._outcome,
            self._problem,
            Panel(
                label(tr("A short PIN"), "heading"),
                label(about_pin),
                field(tr("A new PIN"), self._pin, tr("4 to 12 digits")),
                row(button(tr("Use this PIN"), self._set_pin, "primary")),
            ),
            Panel(label(tr("Change the passphrase"), "heading"), label(about_change), self._changing),
        )
        self._pin.returnPressed.connect(self._set_pin)
        self.body.addStretch()

    def refresh(self) -> None:
        clear(self._changing.body)
        self._changing.body.addWidget(row(button(tr("Make a new passphrase"), self._offer)))

    def _report(self, outcome: str = "", problem: str = "") -> None:
        say(self._outcome, outcome)
        say(self._problem, problem)
        self.verticalScrollBar().setValue(0)

    def _set_pin(self) -> None:
        try:
            vaults.set_pin(self.vault, self._pin.text())
            self._report(tr("The PIN is in use until you lock or close the app."))
        except AxleError as error:
            self._report(problem=str(error))
        self._pin.clear()

    def _offer(self) -> None:
        clear(self._changing.body)
        self._old, self._new = line(tr("The present passphrase"), secret=True), NewPassphrase()
        change = row(button(tr("Change it"), self._change, "primary"))
        for widget in (self._new, field(tr("The present passphrase"), self._old), change):
            self._changing.body.addWidget(widget)

    def _change(self) -> None:
        try:
            old, new = self._old.text(), self._new.confirmed()
        except AxleError as error:
            self._report(problem=str(error))
            return
        tasks.run(
            self,
            tr("Changing the passphrase"),
            lambda _: vaults.change_passphrase(self.vault, old, new),
            self._changed,
            lambda error: self._report(problem=dialogs.describe(error)),
            cancellable=False,
        )

    def _changed(self, warnings: list[str]) -> None:
        self.refresh()
        self._report(tr("The passphrase is changed. Destroy the old note."), "\n\n".join(warnings))
