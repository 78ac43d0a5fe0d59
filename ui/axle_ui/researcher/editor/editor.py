"""The editor of a study folder. It needs no vault."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QResizeEvent, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QHBoxLayout,
    QSizePolicy,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from axle_desktop.study.problems import Problem
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import importing, instrument, languages, studies
from axle_desktop.workflows.editing import Draft, nearest
from axle_ui import dialogs, printing, tasks, theme
from axle_ui.layouts import Column, clear
from axle_ui.researcher.editor.controls import Picker
from axle_ui.researcher.editor.findings import findings, listed
from axle_ui.researcher.editor.items import import_items
from axle_ui.researcher.editor.parts import Editing, Part, panel, parts_of
from axle_ui.researcher.editor.preview import Preview
from axle_ui.researcher.editor.sections import SECTIONS, section_of
from axle_ui.researcher.editor.trial import TrialPanel
from axle_ui.widgets import Panel, button, label, row

TRY = "Try it"
_PAUSE_MS = 300
_SIDE_BY_SIDE = 900
"""The least width at which the preview stands beside the form. Below it, they take turns."""


def _item_file(event: QDropEvent) -> Path | None:
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
    return paths[0] if len(paths) == 1 and paths[0].suffix.lower() in importing.ENDINGS else None


class StudyEditor(QWidget):
    saved = Signal(object)
    """The `Study`, after a save that left it without errors."""
    written = Signal()
    """After every save."""
    practice_requested = Signal(object)

    def __init__(
        self,
        folder: Path,
        approve: Callable[[StudyVersion], bool] = lambda version: True,
        earlier: Study | None = None,
    ) -> None:
        """`approve` is asked before a study without errors is saved. `earlier` is the study in use."""
        super().__init__()
        self.folder, self._approve, self._earlier = folder, approve, earlier
        self._section = next(iter(SECTIONS))
        self._editing: Editing | None = None
        self._reviewed: object = None
        self._looking: Place = ()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)

        self._tabs = {name: button(name, partial(self._open, name)) for name in (*SECTIONS, TRY)}
        group = QButtonGroup(self)
        for name, tab in self._tabs.items():
            tab.setProperty("role", "tab")
            tab.setAccessibleName(name)
            tab.setCheckable(True)
            group.addButton(tab)
        self._strip, self._content = row(*self._tabs.values()), Panel(role="plain")
        self._content.body.setSpacing(14)
        self._trial, self.preview = TrialPanel(self._sound_study), Preview()
        self._column = Column(900, margin=4)
        self._column.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._column.add(self._content, self._trial)
        self._column.body.addStretch()

        keys = QKeySequence.StandardKey
        save = button("Save", self.save, "primary")
        self._undo, self._redo = button("Undo", self.undo, "link"), button("Redo", self.redo, "link")
        for each, key in ((save, keys.Save), (self._undo, keys.Undo), (self._redo, keys.Redo)):
            QShortcut(key, self, each.click)
        self._turn = button("Preview", self._arrange)
        self._turn.setCheckable(True)
        self._status = button("", partial(self._open, TRY), "link")
        self._bar = row(save, self._undo, self._redo, self._turn, self._status)

        for widget in (self._strip, self._bar):
            widget.setContentsMargins(24, 0, 0, 0)
        middle = QHBoxLayout()
        middle.addWidget(self._column, 11)
        middle.addWidget(self.preview, 8)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._strip)
        layout.addLayout(middle, 1)
        layout.addWidget(self._bar)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_moved)
        self.setAcceptDrops(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._read()

    @property
    def changed(self) -> bool:
        return self._editing is not None and self._editing.draft.changed

    def refresh(self) -> None:
        """Take in what another program has changed in the folder, unless there are unsaved changes here."""
        if not self.changed and (not self.held.study or studies.changed_elsewhere(self.folder, self.held)):
            self._read()

    def may_close(self) -> bool:
        loss = "The study has changes that aren’t saved."
        return not self.changed or dialogs.confirm(
            self, "Leave without saving?", loss, "Discard them", danger=True
        )

    def reveal(self, place: Place) -> QWidget:
        """Go to the widget that edits a place, or else to the nearest, and return it."""
        assert self._editing is not None
        self._editing.wanted, self._looking = place, place
        self._draw(section_of(place))
        self._editing.wanted = ()
        parts = parts_of(self._content)
        inside = (part for own, part in parts.items() if nearest(own, [place]))
        part = parts.get(place) or next(inside, None) or parts.get(nearest(place, parts) or ())
        widget = part.stop if part else self._tabs[self._section]
        widget.setFocus()
        if isinstance(widget, QTextEdit):
            widget.moveCursor(QTextCursor.MoveOperation.End)
        self._looking, first = place, widget.focusProxy() or widget
        QTimer.singleShot(30, first, lambda: self._column.ensureWidgetVisible(first, 0, theme.px(110)))
        return widget

    def undo(self) -> None:
        if self._editing and self._editing.draft.can_undo:
            self.reveal(self._editing.draft.undo())

    def redo(self) -> None:
        if self._editing and self._editing.draft.can_redo:
            self.reveal(self._editing.draft.redo())

    def save(self) -> None:
        """A study with errors is saved too, so that no work is lost, but isn't put to use."""
        review = self._check()
        if review.study is None or self._editing is None:
            self._refuse("The study can’t be saved yet")
            return
        note = "Another program has changed its files. They will be kept in the folder “earlier”."
        elsewhere = studies.changed_elsewhere(self.folder, self.held)
        if elsewhere and not dialogs.confirm(self, "Save over the changed folder?", note, "Save over it"):
            return
        if review.version and not self._approve(review.version):
            return
        self.held: studies.Review = studies.save(review.study, self.folder)
        """What the folder holds."""
        self._editing.draft.mark_saved()
        self._reviewed = None
        self._check()
        if review.version:
            self.saved.emit(review.study)
        self.written.emit()
        if not review.version:
            self._refuse("Saved, but the study can’t be used yet")

    def _read(self) -> None:
        self.held = self._review = studies.review(self.folder, self._earlier)
        self._editing = Editing(Draft(self.held.study)) if self.held.study else None
        self._looking = ()
        for widget in (self._strip, self._bar):
            widget.setHidden(self._editing is None)
        if self._editing:
            self._editing.edited.connect(self._edited)
            self._editing.redraw.connect(self._redraw)
            self._editing.looked_at.connect(self._look_at)
            self._draw(self._section)
            self._check()
        else:
            remedy = f"Some files in {self.folder} can’t be read. Mend them in the program that made them."
            again = button("Read the folder again", self._read, "primary")
            self._fill(label(remedy, "warning"), findings(self.held), again)

    def _fill(self, *widgets: QWidget) -> None:
        if (focused := QApplication.focusWidget()) and self._content.isAncestorOf(focused):
            self._column.setFocus()  # Or else the focus would pass through each widget as it goes.
        clear(self._content.body)
        for widget in widgets:
            self._content.body.addWidget(widget)
            widget.show()
        self._arrange()

    def _open(self, name: str) -> None:
        self._turn.setChecked(False)
        self._draw(name)
        self._looking = SECTIONS[name].places[0] if name in SECTIONS else ()
        self._check()

    def _draw(self, name: str) -> None:
        assert self._editing is not None
        bar = self._column.verticalScrollBar()
        scrolled = bar.value() if name == self._section else 0
        self._section = name
        self._tabs[name].setChecked(True)
        self._update_review()
        self._fill(*(self._ways_to_try() if name == TRY else SECTIONS[name].widgets(self._editing)))
        self._mark()
        for _ in range(3):  # Each pass lays out one more level, and the old position needs the full height.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        bar.setValue(scrolled)
        self._pause.start()

    def _redraw(self, place: Place | None) -> None:
        if place is not None:
            self.reveal(place)
            return
        focused = QApplication.focusWidget()
        name = focused.objectName() if focused else ""
        top = focused.mapTo(self, QPoint()).y() if focused and self.isAncestorOf(focused) else None
        self._draw(self._section)
        same = self._content.findChildren(QWidget, name) if name else []
        if widget := next((each for each in same if each.isVisibleTo(self._content)), None):
            bar = self._column.verticalScrollBar()
            widget.setFocus()
            if top is not None:
                bar.setValue(bar.value() + widget.mapTo(self, QPoint()).y() - top)

    def _edited(self) -> None:
        for part in self._content.findChildren(Part):
            if part.parentWidget().isVisibleTo(self._content):  # type: ignore[union-attr]
                part.sync()
        self._show_history()
        self._pause.start()

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        while new and self._content.isAncestorOf(new) and not isinstance(new, Part):
            new = new.parentWidget()
        if isinstance(new, Part) and self._content.isAncestorOf(new):
            self._look_at(new.places[0])

    def _look_at(self, place: Place) -> None:
        self._looking = place
        self._pause.start()

    def _update_review(self) -> None:
        if self._editing and self._reviewed is not (draft := self._editing.draft).values:
            self._reviewed, self._review = draft.values, draft.review() if draft.changed else self.held

    def _check(self) -> studies.Review:
        """Bring the problems and the preview up to date."""
        self._pause.stop()
        self._update_review()
        if self._editing:
            self._mark()
            self.preview.follow(self._review.study, self._looking)
        return self._review

    def _show_history(self) -> None:
        assert self._editing is not None
        self._undo.setEnabled(self._editing.draft.can_undo)
        self._redo.setEnabled(self._editing.draft.can_redo)

    def _mark(self) -> None:
        review, parts = self._review, parts_of(self._content)
        placed = [problem for problem in review.problems if problem.place]
        own: dict[Part, list[Problem]] = defaultdict(list)
        for problem in placed:
            if section_of(problem.place) == self._section and (place := nearest(problem.place, parts)):
                own[parts[place]].append(problem)
        for part in self._content.findChildren(Part):
            part.mark(own[part])
        counts = Counter(section_of(problem.place) for problem in placed)
        for name, tab in self._tabs.items():
            tab.setText(name + f" ⚠ {counts[name]}" * bool(counts[name]))
            tab.setAccessibleDescription(f"Problems: {counts[name]}" * bool(counts[name]))
        state = "Not saved" if self.changed else review.short_hash and f"Version {review.short_hash}"
        self._status.setText(" · ".join(filter(None, (review.tally, state))))
        self._show_history()

    def _arrange(self) -> None:
        editing = self._editing is not None and self._section != TRY
        narrow = self.width() < theme.px(_SIDE_BY_SIDE)
        instead = editing and narrow and self._turn.isChecked()
        self._turn.setVisible(editing and narrow)
        self._column.setHidden(instead)
        self.preview.setVisible(instead or (editing and not narrow))
        self._trial.setVisible(self._editing is not None and not editing)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Any other file is left to the window."""
        event.setAccepted(self._editing is not None and _item_file(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if self._editing and (path := _item_file(event)):
            import_items(self, self._editing, path)

    def hasHeightForWidth(self) -> bool:
        """Its parts scroll by themselves, so it takes the height given, and Save stays in sight."""
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _ways_to_try(self) -> list[QWidget]:
        review = self._review
        about = f"Folder: {self.folder}" + (f"\nVersion: {review.version.hash}" if review.version else "")
        problems = findings(review, self.reveal)
        problems.body.addWidget(label(about, "hint"))
        lead_in = "Practise as a participant, with nothing kept, or print every page for an ethics board."
        own = languages.standings(review.study) if review.study else []
        self._paper = Picker(
            own[0].code if own else "", {each.code: each.name for each in own}, lambda _: None
        )
        self._paper.setAccessibleName("The language to print")
        self._paper.setMinimumContentsLength(16)
        ways = row(
            button("Practise", self._practise, "primary"), button("Print as PDF…", self._print), self._paper
        )
        self._paper.setHidden(len(own) < 2)
        return [problems, panel("Go through it yourself", lead_in, ways)]

    def _refuse(self, title: str) -> None:
        self._open(TRY)
        dialogs.tell(self, title, listed([problem.message for problem in self._review.errors]))

    def _sound_study(self) -> Study | None:
        if version := self._check().version:
            return version.study
        self._refuse("The study can’t be run yet")
        return None

    def _practise(self) -> None:
        if study := self._sound_study():
            self.practice_requested.emit(study)

    def _print(self) -> None:
        review = self._check()
        if not (version := review.version):
            self._refuse("The study can’t be printed yet")
        elif path := dialogs.save_file(self, "Print the instrument", f"instrument-{review.short_hash}.pdf"):
            unsaved = " It shows changes that aren’t saved yet." * self.changed
            told = f"Version {review.short_hash} is in {path}.{unsaved}"
            pages = instrument.html(version, self._paper.currentData() or "")
            work = partial(
                printing.write_pdf, pages, version.study.design.name, f"Version {version.hash}", path
            )
            tasks.run(self, "Printing", work, lambda _: dialogs.tell(self, "The instrument is ready", told))
