"""The readiness check."""

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_desktop.workflows.doctor import Check, Verdict, examine
from axle_ui import tasks
from axle_ui.diagnosis import help_button
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import LabelRole, Panel, button, label, row

_WORDS = {Verdict.OK: "fine", Verdict.WARNING: "worth a look", Verdict.FAILED: "must be mended"}


class ReadinessPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = "Check the laptop before each day’s first session. It takes up to a few minutes."
        super().__init__(vault, "Is this laptop ready?", lead_in, width=820)
        self._results = Panel(role="plain")
        self.add(row(button("Check now", self._check, "primary"), help_button(self, vault)), self._results)
        self.body.addStretch()

    def _check(self) -> None:
        tasks.run(
            self,
            "Checking",
            lambda progress: examine(vaults.about(self.vault).study, self.vault, progress),
            self._show,
        )

    def _show(self, checks: list[Check]) -> None:
        clear(self._results.body)
        failed = any(check.verdict is Verdict.FAILED for check in checks)
        self._results.body.addWidget(label("Not ready yet" if failed else "Ready for sessions", "heading"))
        for check in sorted(checks, key=lambda each: -list(Verdict).index(each.verdict)):
            words = f"{check.name}: {_WORDS[check.verdict]}. {check.detail}"
            roles: dict[Verdict, LabelRole] = {
                Verdict.OK: "",
                Verdict.WARNING: "warning",
                Verdict.FAILED: "problem",
            }
            self._results.body.addWidget(label(words, roles[check.verdict]))
