"""The sites: merging their bundles, confirming their laptops, and sending them updates."""

from functools import partial
from pathlib import Path

from axle_desktop.vault.post import Laptop
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, study_key, vaults
from axle_ui import dates, dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.merging import MergingPage
from axle_ui.researcher.sealing import SealingPanel
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, label, message, row, say


class SitesPage(MergingPage):
    def __init__(self, vault: Vault) -> None:
        super().__init__(
            vault, "Sites", "Drop bundles, or a whole stick, on this window. Order and repeats don’t matter."
        )
        self._lead = vaults.about(vault).role is Role.LEAD
        self._laptops: list[Laptop] = []
        self._new, self._sent = Panel(role="plain"), message("notice")
        self._problem = message("warning")
        self._table = Table(
            "Sites",
            ["Site", "Complete", "Begun", "Last bundle", "Written", "Laptop’s code", "Signed", "Updates"],
        )
        self._table.chosen.connect(self._show_chosen)
        self._revoke = button("Stop sending it updates", self._withdraw_trust, "link")
        self._retire = button("Retire it: it is lost…", self._toggle_retired, "link")
        self._tools = row(self._revoke, self._retire)
        self._empty = label("No bundle has been merged yet.", "quiet")
        self.add(
            row(
                button("Merge files…", lambda: self.choose_files("Choose bundles"), "primary"),
                button("Merge a folder…", self._choose_folder),
            ),
            self._new,
            self._empty,
            self._table,
            self._tools,
            self.outcomes,
        )
        self._sealing = SealingPanel(vault)
        if self._lead:
            self.add(self._sealing)
            text = (
                "A kit sets up a new laptop. An update takes the study’s current version, approved cards and "
                "withdrawals to the confirmed laptops, and tells them which sessions have arrived."
            )
            buttons = row(
                button("Write an update…", self._write_update), button("Write a kit…", self._write_kit)
            )
            self.add(
                Panel(label("To the laptops", "heading"), label(text), buttons, self._sent, self._problem)
            )
        self.body.addStretch()

    def refresh(self) -> None:
        self._sealing.refresh()
        self._laptops = exchange.laptops(self.vault)
        self._table.fill([self._row(laptop) for laptop in self._laptops])
        self._table.setVisible(bool(self._laptops))
        self._empty.setVisible(not self._laptops)
        clear(self._new.body)
        for path, why in exchange.held_files(self.vault).items():
            choices = row(
                button("Leave it out", partial(self._turn_down, path)),
                button("Take it in", partial(self.take, [path], accept=True), "danger"),
            )
            heading = label(f"{path.name} is held for your decision", "strong")
            self._new.body.addWidget(Panel(heading, label(why), choices, role="tinted"))
        for laptop in self._laptops:
            if self._lead and laptop.awaits_confirmation:
                ask = (
                    f"A new laptop calls itself {laptop.site}. Anyone with the kit could have made "
                    "its bundle, so ask "
                    f"the host to read you the code on their Hand over page. It should be {laptop.code}."
                )
                confirm = button(f"Confirm {laptop.site}", partial(self._confirm, laptop, True))
                self._new.body.addWidget(Panel(label(ask), row(confirm), role="tinted"))

    def _row(self, laptop: Laptop) -> list[object]:
        state = (
            "Confirmed"
            if laptop.confirmed
            else "Retired"
            if laptop.retired
            else "Not confirmed"
            if laptop.awaits_confirmation
            else "None: a coder"
        )
        written = dates.shown(laptop.written)
        return [
            laptop.site,
            laptop.complete,
            laptop.sessions,
            laptop.bundle_number,
            written,
            laptop.code,
            "Yes" if laptop.signer else "Unsigned",
            state if self._lead or laptop.retired else "",
        ]

    def _show_chosen(self) -> None:
        self._tools.setVisible(self._table.current is not None)
        if self._table.current is not None:
            laptop = self._laptops[self._table.current]
            self._revoke.setVisible(laptop.confirmed)
            self._retire.setText("It is found again" if laptop.retired else "Retire it: it is lost…")

    def _toggle_retired(self) -> None:
        laptop = self._laptops[self._table.current or 0]
        text = (
            "It gets no more updates, and its new bundles are held for your decision. Its sessions here stay."
        )
        if laptop.retired or dialogs.confirm(self, f"Retire {laptop.site}?", text, "Retire it", danger=True):
            tasks.run(
                self,
                "Backing up",
                lambda _: exchange.retire(self.vault, laptop, not laptop.retired),
                self._retired,
                cancellable=False,
            )

    def _retired(self, warnings: list[str]) -> None:
        self.refresh()
        if warnings:
            dialogs.tell(self, "It is done, but there’s a problem", "\n\n".join(warnings))

    def _turn_down(self, path: Path) -> None:
        exchange.turn_down(self.vault, path)
        self.refresh()

    def _withdraw_trust(self) -> None:
        self._confirm(self._laptops[self._table.current or 0], False)

    def _confirm(self, laptop: Laptop, confirmed: bool) -> None:
        exchange.confirm(self.vault, laptop, confirmed)
        self.refresh()

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a stick or a folder"):
            self.take([folder])

    def _tell(self, outcome: str, written: exchange.Written) -> None:
        say(self._sent, outcome)
        say(self._problem, "\n\n".join(written.warnings))

    def _write_kit(self) -> None:
        study_key.require_copy(self.vault)
        if path := dialogs.save_file(self, "Save the kit", exchange.kit_name(self.vault)):
            outcome = f"The kit is in {path}. “Prepare a stick” also copies the app and the model."
            self._tell(outcome, exchange.write_kit(self.vault, path))

    def _write_update(self) -> None:
        study_key.require_copy(self.vault)
        if path := dialogs.save_file(self, "Save the update", exchange.update_name(self.vault)):
            tasks.run(
                self,
                "Writing the update",
                lambda _: exchange.write_update(self.vault, path),
                lambda written: self._tell(
                    f"Update {written.number} is in {path}. One file serves every confirmed laptop.", written
                ),
                cancellable=False,
            )
