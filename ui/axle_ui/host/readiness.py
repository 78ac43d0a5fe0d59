"""The readiness check."""

from axle_desktop.language import marked, tr
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import vaults
from axle_desktop.workflows.doctor import Check, Verdict, examine
from axle_ui import tasks
from axle_ui.diagnosis import help_button
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import LabelRole, Panel, button, label, row

_WORDS = {
    Verdict.OK: marked("fine"),
    Verdict.WARNING: marked("worth a look"),
    Verdict.FAILED: marked("must be mended"),
}


class ReadinessPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = tr("Check the laptop before each day’s first session. It takes up to a few minutes.")
        super().__init__(vault, tr("Is this laptop ready?"), lead_in, width=820)
        self._results = Panel(role="plain")
        self.add(
            row(button(tr("Check now"), self._check, "primary"), help_button(self, vault)), self._results
        )
        self.body.addStretch()

    def _check(self) -> None:
        tasks.run(
            self,
            tr("Checking"),
            lambda progress: examine(vaults.about(self.vault).study, self.vault, progress),
            self._show,
        )

    def _show(self, checks: list[Check]) -> None:
        clear(self._results.body)
        failed = any(check.verdict is Verdict.FAILED for check in checks)
        self._results.body.addWidget(
            label(tr("Not ready yet") if failed else tr("Ready for sessions"), "heading")
        )
        for check in sorted(checks, key=lambda each: -list(Verdict).index(each.verdict)):
            words = f"{check.name}: {tr(_WORDS[check.verdict])}. {check.detail}"
            roles: dict[Verdict, LabelRole] = {
                Verdict.OK: "",
                Verdict.WARNING: "warning",
                Verdict.FAILED: "problem",
            }
            self._results.body.addWidget(label(words, roles[check.verdict]))
