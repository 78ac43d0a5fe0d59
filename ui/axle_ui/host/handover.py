"""Writing a bundle to a stick, and taking in the researcher's updates."""

from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from axle_desktop.workflows.overview import overview
from axle_ui import dialogs, tasks
from axle_ui.merging import MergingPage
from axle_ui.widgets import Panel, button, label, message, row, say


class HandoverPage(MergingPage):
    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "A bundle holds everything in this vault, and only the study key opens it. Write one as "
            "often as you like."
        )
        super().__init__(vault, "Hand over", lead_in)
        self._waiting, self._written, self._updates = label(), message("notice"), label()
        self._problem, about = message("warning"), vaults.about(vault)
        self.add(
            Panel(
                self._waiting,
                row(button("Write a bundle to a stick…", self._write, "primary")),
                self._written,
                self._problem,
            )
        )
        take = button("Take in an update…", lambda: self.choose_files("Choose the researcher’s update"))
        if about.role is not Role.CODER:
            self.add(Panel(label("From the researcher", "heading"), self._updates, row(take)))
        self.add(
            self.outcomes, label(f"If the researcher asks, this computer’s code is {about.code}.", "quiet")
        )
        self.body.addStretch()

    def refresh(self) -> None:
        counts, held = overview(self.vault), vaults.about(self.vault)
        waiting = (
            f"Not handed over yet. Sessions: {len(counts.to_hand_over)}. Withdrawals: "
            f"{counts.withdrawals_to_hand_over}."
        )
        if not counts.to_hand_over and not counts.withdrawals_to_hand_over:
            waiting = "Every session has been written to a bundle."
        self._waiting.setText(
            waiting if held.role is Role.LAPTOP else "Give the bundle to the lead researcher."
        )
        latest = (
            f"The last update was number {held.update_number}."
            if held.update_number
            else "No update has come yet."
        )
        self._updates.setText(
            f"{latest} Sessions that the researcher hasn’t confirmed having: {len(counts.unconfirmed)}. "
            f"Withdrawals not confirmed: {counts.withdrawals_unconfirmed}."
        )

    def _write(self) -> None:
        say(self._written, "")
        say(self._problem, "")
        if stick := dialogs.choose_folder(self, "Choose the stick"):
            tasks.run(
                self,
                "Writing the bundle",
                lambda progress: exchange.hand_over(self.vault, stick, progress),
                self._done,
            )

    def _done(self, written: exchange.Written) -> None:
        say(self._written, dialogs.written_to(written.path, on_stick=not written.on_own_disk))
        say(self._problem, "\n\n".join(written.warnings))
        self.refresh()
