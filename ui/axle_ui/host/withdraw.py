"""Erasing a person's session by their receipt code."""

from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from axle_ui import dialogs, tasks
from axle_ui.page import Page
from axle_ui.widgets import button, field, label, line, message, row, say


class WithdrawPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = tr(
            "Anyone may withdraw, without giving a reason. The code works even if they took part on "
            "another laptop."
        )
        super().__init__(vault, tr("Withdraw a participant"), lead_in, width=680)
        self._code = line(tr("Receipt code"))
        self._code.returnPressed.connect(self._withdraw)
        self._problem, self._outcome = message(), message("notice")
        self.add(
            field(
                tr("Receipt code"),
                self._code,
                tr("13 or 21 letters and digits. Capitals, spaces and dashes don’t matter."),
            ),
            self._problem,
            row(button(tr("Erase their answers…"), self._withdraw, "danger")),
            self._outcome,
            label(
                tr(
                    "Without the code, nothing can be erased. Tell the researcher when the person took part, "
                    "so that their session can be left out of the results."
                ),
                "quiet",
            ),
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
        text = tr(
            "Everything stored under {code} is erased from this computer, and from its backups within"
            " reach. This can’t be undone.",
            code=code,
        )
        if dialogs.confirm(self, tr("Erase their answers?"), text, tr("Erase"), danger=True):
            tasks.run(
                self,
                tr("Erasing"),
                lambda _: exchange.withdraw(self.vault, code),
                self._done,
                cancellable=False,
            )

    def _done(self, lines: list[str]) -> None:
        lead = vaults.about(self.vault).role is Role.LEAD
        onward = (
            tr("Send the laptops an update, so that they erase it too.")
            if lead
            else tr(
                "Hand over again, so that the researcher erases it too. Tell them that older files on the "
                "stick may still hold it."
            )
        )
        say(
            self._outcome,
            "\n\n".join([*lines, onward]),
        )
        self._code.clear()
