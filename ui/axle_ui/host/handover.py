"""Writing a bundle to a stick, and taking in the researcher's updates."""

from axle_desktop.language import tr
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from axle_desktop.workflows.overview import overview
from axle_ui import dialogs, tasks
from axle_ui.merging import MergingPage
from axle_ui.widgets import Panel, button, label, message, row, say


class HandoverPage(MergingPage):
    def __init__(self, vault: Vault) -> None:
        lead_in = tr(
            "Copy all the sessions to a stick, as one locked file (a “bundle”) that only the "
            "researcher can open. Do it as often as you like."
        )
        super().__init__(vault, tr("Hand over"), lead_in)
        self._waiting, self._written, self._updates = label(), message("notice"), label()
        self._problem, about = message("warning"), vaults.about(vault)
        self.add(
            Panel(
                self._waiting,
                row(button(tr("Copy the sessions to a stick…"), self._write, "primary")),
                self._written,
                self._problem,
            )
        )
        take = button(
            tr("Take in an update…"), lambda: self.choose_files(tr("Choose the researcher’s update"))
        )
        if about.role is not Role.CODER:
            self.add(Panel(label(tr("From the researcher"), "heading"), self._updates, row(take)))
        self.add(
            self.outcomes,
            label(tr("If the researcher asks, this computer’s code is {code}.", code=about.code), "quiet"),
        )
        self.body.addStretch()

    def refresh(self) -> None:
        say(self._written, "")
        say(self._problem, "")
        counts, held = overview(self.vault), vaults.about(self.vault)
        waiting = tr(
            "Not handed over yet. Sessions: {count}. Withdrawals: {withdrawals_to_hand_over}.",
            count=len(counts.to_hand_over),
            withdrawals_to_hand_over=counts.withdrawals_to_hand_over,
        )
        if not counts.to_hand_over and not counts.withdrawals_to_hand_over:
            waiting = tr("Every session has been handed over.")
        self._waiting.setText(
            waiting if held.role is Role.LAPTOP else tr("Give the file to the lead researcher.")
        )
        latest = (
            tr("The last update was number {update_number}.", update_number=held.update_number)
            if held.update_number
            else tr("No update has come yet.")
        )
        self._updates.setText(
            tr(
                "{latest} Sessions that the researcher hasn’t confirmed having: {count}. Withdrawals not "
                "confirmed: {withdrawals_unconfirmed}.",
                latest=latest,
                count=len(counts.unconfirmed),
                withdrawals_unconfirmed=counts.withdrawals_unconfirmed,
            )
        )

    def _write(self) -> None:
        self.refresh()
        if stick := dialogs.choose_folder(self, tr("Choose the stick")):
            tasks.run(
                self,
                tr("Copying"),
                lambda progress: exchange.hand_over(self.vault, stick, progress),
                self._done,
            )

    def _done(self, written: exchange.Written) -> None:
        self.refresh()
        say(self._written, dialogs.written_to(written.path, on_stick=not written.on_own_disk))
        say(self._problem, "\n\n".join(written.warnings))
