"""The lead vault's study: the editor, and the step from a saved folder to a new version."""

from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import studies, vaults
from axle_ui import dialogs
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.editor.editor import StudyEditor
from axle_ui.researcher.editor.findings import listed
from axle_ui.widgets import Panel, button, label, message, row, say


class StudyPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Study", width=4_000)
        clear(self.body)  # The editor's own bar says where this is, and its height is needed.
        self._margin = 8
        self.editor: StudyEditor | None = None
        self._behind, self._holder = message("warning"), Panel(role="plain")
        self.add(self._behind)
        self.add(self._holder, stretch=1)
        self.refresh()

    @property
    def unsaved(self) -> bool:
        return self.editor is not None and self.editor.changed

    def refresh(self) -> None:
        if self.unsaved:
            return
        folder, current = studies.folder_to_edit(self.vault), studies.in_use(self.vault)
        if self.editor and self.editor.folder == folder:
            self.editor.refresh()
        else:
            clear(self._holder.body)
            self.editor = StudyEditor(folder, self._approve, current.study) if folder else None
            self._holder.body.addWidget(self.editor or self._missing())
            if self.editor:
                self.editor.saved.connect(self._amend)
                self.editor.written.connect(self.refresh)
                self.editor.practice_requested.connect(self.practice_requested)
        behind = self.editor and self.editor.held.short_hash != current.short_hash
        note = f"The folder differs from version {current.short_hash}, which sessions use. Save to use it."
        say(self._behind, note if behind else "")

    def may_close(self) -> bool:
        return not self.editor or self.editor.may_close()

    def _missing(self) -> Panel:
        gone = f"The folder {studies.last_folder(self.vault)} isn’t there. The vault has the study itself."
        choices = row(
            button("Write it out again", self._write_out, "primary"), button("Find the folder…", self._find)
        )
        panel = Panel(label(gone, "warning"), choices, role="plain")
        panel.body.addStretch()
        return panel

    def _write_out(self) -> None:
        studies.write_out(self.vault)
        self.refresh()

    def _find(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose the study’s folder"):
            studies.link(self.vault, folder)
            self.refresh()

    def _approve(self, version: StudyVersion) -> bool:
        told = listed(studies.consequences(self.vault, version), "\n\n")
        return not told or dialogs.confirm(self, "Make a new version?", told, "Make the new version")

    def _amend(self, study: Study) -> None:
        if warnings := vaults.amend(self.vault, study):
            dialogs.tell(self, "The new version is saved, but there’s a problem", "\n\n".join(warnings))
