"""The lead vault's study: the editor, and the step from a saved folder to a new version."""

from axle_desktop.study.changes import changes
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion, short
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import studies, vaults
from axle_ui import dialogs
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.researcher.editor.editor import StudyEditor
from axle_ui.researcher.editor.findings import listed
from axle_ui.widgets import Card, button, label, message, row, say


class StudyPage(Page):
    def __init__(self, vault: Vault) -> None:
        super().__init__(vault, "Study")
        self.editor: StudyEditor | None = None
        self._behind, self._holder = message("warning"), Card(role="plain")
        self.add(self._behind)
        self.add(self._holder, stretch=1)
        self.refresh()

    @property
    def unsaved(self) -> bool:
        return self.editor is not None and self.editor.changed

    def refresh(self) -> None:
        if self.unsaved:
            return
        if not self.vault.settings.study_folder:
            studies.write_out(self.vault)
        folder = studies.folder_of(self.vault)
        if self.editor and self.editor.folder == folder:
            self.editor.refresh()
        else:
            clear(self._holder.body)
            self.editor = StudyEditor(folder, self._approve) if folder else None
            self._holder.body.addWidget(self.editor or self._missing())
            if self.editor:
                self.editor.saved.connect(self._amend)
                self.editor.written.connect(self.refresh)
                self.editor.practice_requested.connect(self.practice_requested)
        current = self.vault.versions.current.hash
        held = self.editor.held if self.editor else None
        note = f"The folder differs from version {short(current)}, which sessions use. Save to put it to use."
        say(self._behind, note if self.editor and (not held or held.hash != current) else "")

    def may_close(self) -> bool:
        return not self.editor or self.editor.may_close()

    def _missing(self) -> Card:
        gone = f"The folder {self.vault.settings.study_folder} isn’t there. The vault has the study itself."
        choices = row(
            button("Write it out again", self._write_out, "primary"), button("Find the folder…", self._find)
        )
        card = Card(label(gone, "warning"), choices, role="plain")
        card.body.addStretch()
        return card

    def _write_out(self) -> None:
        studies.write_out(self.vault)
        self.refresh()

    def _find(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose the study’s folder"):
            studies.link(self.vault, folder)
            self.refresh()

    def _approve(self, version: StudyVersion) -> bool:
        current = self.vault.versions.current
        if version.hash == current.hash or not (self.vault.sessions.summaries() or self.vault.post.laptops()):
            return True
        told = (
            f"Sessions so far keep version {short(current.hash)}, and new ones get {short(version.hash)}. "
            "Other laptops get it with your next update. What changes:"
        )
        differences = listed([told, *changes(current.study, version.study)], "\n\n")
        return dialogs.confirm(self, "Make a new version?", differences, "Make the new version")

    def _amend(self, study: Study) -> None:
        if warnings := vaults.amend(self.vault, study):
            dialogs.tell(self, "The new version is saved, but there’s a problem", "\n\n".join(warnings))
