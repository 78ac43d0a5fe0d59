"""Taking files into the vault, and saying what became of each."""

from collections.abc import Sequence
from pathlib import Path

from axle_desktop.exchange.results import Merged
from axle_desktop.language import tr
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange
from axle_ui import dialogs, tasks
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Panel, label


class MergingPage(Page):
    """Files that are dropped on the window come to the role's page of this kind. It places `outcomes`."""

    def __init__(self, vault: Vault, title: str, lead_in: str) -> None:
        super().__init__(vault, title, lead_in, width=900)
        self.outcomes = Panel(role="plain")

    def choose_files(self, title: str) -> None:
        kinds = " ".join(f"*{suffix}" for suffix in exchange.SUFFIXES)
        self.take(dialogs.open_files(self, title, f"axle ({kinds});;{tr('All files')} (*)"))

    def take(self, paths: Sequence[Path], *, accept: bool = False) -> None:
        if paths:
            tasks.run(
                self,
                tr("Merging"),
                lambda progress: exchange.merge(self.vault, paths, progress, accept=accept),
                self._show,
                self._stopped,
            )

    def _stopped(self, error: Exception) -> None:
        self.refresh()
        dialogs.show_error(self, error)

    def _show(self, merged: Merged) -> None:
        clear(self.outcomes.body)
        for warning in merged.warnings:
            self.outcomes.body.addWidget(label(warning, "warning"))
        decided = [each for each in merged.files if not each.held]  # The page lists the others.
        for result in sorted(decided, key=lambda each: not (each.refusal or each.set_aside)):
            summary = label(result.summary, "problem" if result.refusal or result.set_aside else "")
            self.outcomes.body.addWidget(
                Panel(label(result.path.name or str(result.path), "strong"), summary)
            )
        self.refresh()
