"""Erasing a person's session by their receipt code."""

from axle_desktop.errors import BadInput
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from axle_ui import dialogs, tasks
from axle_ui.page import Page
from axle_ui.widgets import button, field, line, message, row, say


class WithdrawPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "Anyone may withdraw, without giving a reason. The code works even if they took part on "
            "another laptop."
        )
        super().__init__(vault, "Withdraw a participant", lead_in, width=680)
        self._code = line("Receipt code")
        self._code.returnPressed.connect(self._withdraw)
        self._problem, self._outcome = message(), message("notice")
        self.add(
            field(
                "Receipt code",
                self._code,
                "13 or 21 letters and digits. Capitals, spaces and dashes don’t matter.",
            ),
            self._problem,
            row(button("Erase their answers…", self._withdraw, "danger")),
            self._outcome,
        )
        self.body.addStretch()

    def _withdraw(self) -> None:
        say(self._outcome, "")
        try:
            code = exchange.tidy_receipt(self._code.text())
        except BadInput as error:
            say(self._problem, str(error))
            return
        say(self._problem, "")
        text = (
            f"Everything stored under {code} is erased from this vault, and its backups within reach. "
            "This can’t be undone."
        )
        if dialogs.confirm(self, "Erase their answers?", text, "Erase", danger=True):
            tasks.run(
                self, "Erasing", lambda _: exchange.withdraw(self.vault, code), self._done, cancellable=False
            )

    def _done(self, lines: list[str]) -> None:
        lead = vaults.about(self.vault).role is Role.LEAD
        onward = "Send the laptops an update" if lead else "Hand over a new bundle"
        say(
            self._outcome,
            "\n\n".join([*lines, f"{onward}, so that the withdrawal reaches the other vaults."]),
        )
        self._code.clear()
