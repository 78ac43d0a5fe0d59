"""How to host, on one page that can be printed."""

from axle_desktop import language
from axle_desktop.language import tr
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import guide
from axle_ui import dialogs, printing
from axle_ui.diagnosis import help_button
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, label, row


class GuidePage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, tr(guide.TITLE), width=820)
        self.add(
            row(button(tr("Save it for printing…"), self._save, icon="printer"), help_button(self, vault))
        )
        for heading, steps in guide.SECTIONS.items():
            self.add(Panel(label(tr(heading), "heading"), *(label(f"• {tr(step)}") for step in steps)))
        if language.in_use() != language.ENGLISH:
            self.add(label(tr(guide.MODEL_TRANSLATED), "quiet"))
        self.body.addStretch()

    def _save(self) -> None:
        if path := dialogs.save_file(self, tr("Save"), f"axle-{language.in_use()}.pdf"):
            printing.write_pdf(guide.page(language.in_use()), tr(guide.TITLE), "axle", path)
            dialogs.tell(self, tr("The file is saved"), str(path))
