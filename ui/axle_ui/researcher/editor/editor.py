"""The editor of a study folder. It needs no vault."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QButtonGroup, QVBoxLayout, QWidget

from axle_desktop.study import folder as study_folder
from axle_desktop.study.fields import within
from axle_desktop.study.problems import errors, tally
from axle_desktop.study.terms import Place
from axle_desktop.study.versions import StudyVersion, short
from axle_desktop.workflows import studies
from axle_desktop.workflows.editing import Draft
from axle_ui import dialogs, tasks
from axle_ui.layouts import Column, clear
from axle_ui.researcher.editor import printing
from axle_ui.researcher.editor.findings import findings, listed
from axle_ui.researcher.editor.forms import Form
from axle_ui.researcher.editor.previewing import Preview
from axle_ui.researcher.editor.sections import ITEMS, sections
from axle_ui.widgets import Card, button, label, row

PREVIEW, CHECK = "Preview", "Check"
_PAUSE_MS = 400


class StudyEditor(QWidget):
    saved = Signal(object)
    """The `Study`, after a save that left it without errors."""
    written = Signal()
    """After every save."""
    practice_requested = Signal(object)

    def __init__(self, folder: Path, approve: Callable[[StudyVersion], bool] = lambda version: True) -> None:
        """`approve` is asked before a study without errors is saved."""
        super().__init__()
        self.folder, self._approve = folder, approve
        self._sections, self._section = sections(), ""
        self._previewed: dict[str, str] = {}
        self._draft: Draft | None = None
        self._form: Form | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)

        self._tabs = {
            name: button(name, partial(self._open, name)) for name in (*self._sections, PREVIEW, CHECK)
        }
        group = QButtonGroup(self)
        for tab in self._tabs.values():
            tab.setCheckable(True)
            group.addButton(tab)
        self._strip, self._content = row(*self._tabs.values()), Card(role="plain")
        self._column = Column(2_000)
        self._column.add(self._strip, self._content)
        self._column.body.addStretch()

        save = button("Save", self.save, "primary")
        save.setShortcut(QKeySequence.StandardKey.Save)
        self._status = button("", partial(self._open, CHECK), "link")
        self._bar = row(
            save, button("Practise", self._practise), button("Print as PDF…", self._print), self._status
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._column, 1)
        layout.addWidget(self._bar)
        self._bar.setContentsMargins(24, 0, 24, 0)
        self._read()

    @property
    def changed(self) -> bool:
        return self._draft is not None and self._draft.changed

    @property
    def held(self) -> StudyVersion | None:
        """The version that the folder holds, if it has no errors."""
        return self._held.version

    def refresh(self) -> None:
        """Take in what another program has changed in the folder, unless there are unsaved changes here."""
        if not self.changed and studies.review(self.folder) != self._held:
            self._read()

    def may_close(self) -> bool:
        loss = "The study has changes that aren’t saved."
        return not self.changed or dialogs.confirm(
            self, "Leave without saving?", loss, "Discard them", danger=True
        )

    def reveal(self, place: Place) -> QWidget:
        """Go to the widget that edits a place."""
        name = next(
            name for name, places in self._sections.items() if any(within(place, each) for each in places)
        )
        if name != self._section:
            self._open(name)
        assert self._form is not None
        widget = self._form.reveal(place)
        widget.setFocus()
        QTimer.singleShot(50, widget, lambda: self._column.ensureWidgetVisible(widget, 0, 120))
        return widget

    def save(self) -> None:
        """A study with errors is saved too, so that no work is lost, but isn't put to use."""
        review = self._check()
        if review.study is None or self._draft is None:
            self._refuse("The study can’t be saved yet")
            return
        elsewhere = (
            study_folder.holds_study(self.folder) and studies.review(self.folder).study != self._held.study
        )
        note = "Another program has changed its files. They will be kept in the folder “earlier”."
        if elsewhere and not dialogs.confirm(self, "Save over the changed folder?", note, "Save over it"):
            return
        if review.version and not self._approve(review.version):
            return
        study_folder.save(review.study, self.folder)
        self._draft.mark_saved()
        self._held: studies.Review = studies.review(self.folder)
        self._check()
        if review.version:
            self.saved.emit(review.study)
        self.written.emit()
        if not review.version:
            self._refuse("Saved, but the study can’t be used yet")

    def _read(self) -> None:
        self._held = self._review = studies.review(self.folder)
        self._draft = Draft(self._held.study) if self._held.study else None
        for widget in (self._strip, self._bar):
            widget.setHidden(self._draft is None)
        if self._draft:
            self._open(self._section or next(iter(self._sections)))
        else:
            remedy = f"Some files in {self.folder} can’t be read. Mend them in the program that made them."
            again = button("Read the folder again", self._read, "primary")
            self._fill(label(remedy, "warning"), findings(self._held.problems), again)

    def _fill(self, *widgets: QWidget) -> None:
        clear(self._content.body)
        self._form = None
        for widget in widgets:
            self._content.body.addWidget(widget)
            widget.show()

    def _open(self, name: str) -> None:
        assert self._draft is not None
        self._section = name
        self._tabs[name].setChecked(True)
        self._column.verticalScrollBar().setValue(0)
        review = self._check()
        if name == PREVIEW and review.version:
            self._fill(Preview(review.version.study, self._previewed))
        elif name == PREVIEW:
            self._fill(label("Mend these first.", "warning"), findings(errors(review.problems), self.reveal))
        elif name == CHECK:
            about = f"Folder: {self.folder}" + (f"\nVersion: {review.version.hash}" if review.version else "")
            self._fill(findings(review.problems, self.reveal), label(about, "quiet"))
        else:
            form = Form(self._draft, self._sections[name])
            form.edited.connect(self._pause.start)
            form.mark(review.problems)
            self._fill(*([self._importer()] if name == ITEMS else []), form)
            self._form = form

    def _check(self) -> studies.Review:
        self._pause.stop()
        if self._draft:
            self._review = review = self._draft.review() if self._draft.changed else self._held
            state = (
                "Not saved"
                if self.changed
                else f"Version {short(review.version.hash)}"
                if review.version
                else ""
            )
            self._status.setText(" · ".join(filter(None, (tally(review.problems), state))))
            if self._form:
                self._form.mark(review.problems)
        return self._review

    def _refuse(self, title: str) -> None:
        self._open(CHECK)
        dialogs.tell(self, title, listed([problem.message for problem in errors(self._review.problems)]))

    def _practise(self) -> None:
        if version := self._check().version:
            self.practice_requested.emit(version.study)
        else:
            self._refuse("The study can’t be run yet")

    def _print(self) -> None:
        if not (version := self._check().version):
            self._refuse("The study can’t be printed yet")
        elif path := dialogs.save_file(self, "Print the instrument", f"instrument-{short(version.hash)}.pdf"):
            unsaved = " It shows changes that aren’t saved yet." * self.changed
            told = f"Version {short(version.hash)} is in {path}.{unsaved}"
            work = partial(printing.write_pdf, version, path)
            tasks.run(self, "Printing", work, lambda _: dialogs.tell(self, "The instrument is ready", told))

    def _importer(self) -> QWidget:
        hint = "A CSV or XLSX file with the columns id, scenario and text, and perhaps domain and criteria."
        replace = button("Replace all from a spreadsheet…", partial(self._import, replace=True))
        add = button("Add from a spreadsheet…", partial(self._import, replace=False))
        return Card(row(replace, add), label(hint, "quiet"), role="plain")

    def _import(self, *, replace: bool) -> None:
        assert self._draft is not None
        path = dialogs.open_file(self, "Choose the items", "Spreadsheets (*.csv *.tsv *.txt *.xlsx)")
        if not path:
            return
        found = self._draft.read_items(path)
        if errors(found.problems) or not found.items:
            dialogs.tell(self, "No items were taken", listed(found.problems) or f"{path.name} has none.")
            return
        fate = f"replace all {len(self._draft.values['items'])}" if replace else "be added to the"
        told = listed([f"They will {fate} items in the study.", *found.problems], "\n\n")
        if dialogs.confirm(self, f"Take {len(found.items)} items from {path.name}?", told, "Take them"):
            self._draft.take_items(found.items, replace=replace)
            self._open(ITEMS)
