"""Search, the tree of codes, the passages found, and the one being read."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress
from axle_desktop.text import counted
from axle_desktop.workflows import reading
from axle_ui import dialogs, tasks, theme
from axle_ui.researcher.coding.screens import Screen
from axle_ui.researcher.reading.crosstab import CrosstabScreen
from axle_ui.researcher.reading.passage import PassagePanel, shortened
from axle_ui.researcher.reading.tree import CodeTree
from axle_ui.researcher.release.review import ReviewScreen
from axle_ui.table import Table
from axle_ui.widgets import Panel, beside, button, label, line


class _Rows(Sequence[Any]):
    """Each row is made when it comes into view, since there may be hundreds of thousands."""

    def __init__(self, places: Sequence[int], make: Callable[[int], tuple[str, ...]]) -> None:
        self._places, self._make = places, lru_cache(maxsize=200)(make)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, number: Any) -> Any:
        return self._make(self._places[number])


class ReadingScreen(Screen):
    def __init__(self, room: reading.Room, reopen: Callable[[], None]) -> None:
        super().__init__()
        self.room, self._reopen = room, reopen
        self.places: Sequence[int] = ()
        self._query, self._cell = "", tuple[str, Sequence[int] | None](("", None))
        self.search = line("Search")
        self.search.setPlaceholderText("Search all text: words, or “a phrase”")
        self.setFocusProxy(self.search)
        self.tree, self.passage, self._count = CodeTree(room), PassagePanel(room), label("", "strong")
        self.tree.setFixedWidth(min(theme.px(270), 340))
        headings = ["Passage", *["Arm"] * (room.has_sessions and not room.blind), "Words"]
        self.results = Table("Passages", headings, most_rows=4)
        right = Panel(self._count, self.results, self.passage, role="plain")
        right.body.setStretchFactor(self.passage, 100)
        right.body.addStretch(1)
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addWidget(self.tree)
        columns.addWidget(right, 1)
        self._main = Panel(beside(self.search, *self._actions()), role="plain")
        if room.blind:
            about = (
                "You have a blind pass to do, so arms, others’ codes and text that only some arms give "
                "are hidden. The table of codes and quotations come after it."
            )
            self._main.body.addWidget(
                beside(label(about, "quiet"), button("Show everything…", self._unblind, "link"))
            )
        self._main.body.addLayout(columns, 1)
        self.body.addWidget(self._main, 1)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._find)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._find)
        self.tree.chosen.connect(self._leave_cell)
        self.tree.changed.connect(self._leave_cell)
        self.results.chosen.connect(self._read)
        self.passage.changed.connect(self._coded)
        self._find()

    def _actions(self) -> list[QWidget]:
        room, actions = self.room, list[QWidget]()
        if room.has_sessions and not room.blind:
            actions.append(button("Table of codes", self._crosstab))
        if reading.may_quote(room):
            actions += [button("Quote…", self._quote), button("Review for release", self._review)]
        return [*actions, button("Close", self.leave)]

    def _leave_cell(self) -> None:
        self._cell = "", None
        self._find()

    def _find(self) -> None:
        self._typing.stop()
        query, (column, cell) = self.search.text(), self._cell
        try:
            found = (
                self.room.find(query, self.tree.branch)
                if cell is None
                else self.room.corpus.search(query, cell)
            )
        except BadInput as refusal:
            return self._count.setText(str(refusal))
        self._query, self.places = query, found
        whose = [f"coding as {self.room.coder}", "practice sessions" * self.room.practice]
        self._count.setText("  ·  ".join(filter(None, [counted(len(found), "passage"), column, *whose])))
        self.results.fill(_Rows(found, self._row))
        self.results.selectRow(0)

    def _row(self, place: int) -> tuple[str, ...]:
        text = self.room.corpus.texts[place]
        start, end = self.room.spans(place, self.tree.branch)[0]
        if hits := self.room.hits(place, self._query):
            start, end = max(hits[0][0] - 20, 0), len(text.passage.text)
        words = "…" * bool(start) + shortened(text.passage.text[start:end], 60)
        return shortened(text.passage.title, 24), *([text.author.arm] if text.author else []), words

    def _read(self) -> None:
        self.passage.setVisible((number := self.results.current) is not None)
        if number is not None:
            self.passage.show_passage(self.places[number], self._query)

    def _coded(self) -> None:
        self.tree.fill(self.tree.branch)
        self._read()

    def _step_aside_for(self, screen: Screen) -> None:
        def come_back() -> None:
            screen.hide()
            screen.deleteLater()
            self._main.show()
            self.results.setFocus()

        self._main.hide()
        self.body.addWidget(screen, 1)
        screen.left.connect(come_back)
        screen.show()
        screen.setFocus()

    def _crosstab(self) -> None:
        screen = CrosstabScreen(self.room)
        screen.opened.connect(self._open_cell)
        self._step_aside_for(screen)

    def _open_cell(self, branch: str, column: str, places: Sequence[int] | None) -> None:
        self._cell = column, places
        self.tree.fill(branch)
        self.search.clear()
        self._find()

    def _review(self) -> None:
        if self.passage.isVisible():
            place = self.passage.place
            tasks.run(
                self,
                "Reading sessions",
                lambda progress: reading.review_of(self.room, place, progress),
                lambda reviewer: self._step_aside_for(ReviewScreen(reviewer)),
            )

    def _quote(self) -> None:
        places, branch = self.places, self.tree.branch

        def gather(progress: Progress) -> reading.Quotations:
            return reading.quotations(self.room, places, branch, progress)

        def save(made: reading.Quotations) -> None:
            warning = "The file isn’t encrypted, and a later withdrawal can’t reach it."
            if not made.lines:
                dialogs.tell(self, "Quotations", made.summary)
            elif dialogs.confirm(
                self, "Quotations", f"{made.summary} {warning}\n\n{made.preview}", "Save"
            ) and (path := dialogs.save_file(self, "Quotations", "quotations.txt")):
                reading.write_quotations(made, path)

        tasks.run(self, "Quoting", gather, save)

    def _unblind(self) -> None:
        warning = (
            "You will see each person’s arm. After that you can’t give or change blind codes in this sample."
        )
        if dialogs.confirm(self, "Show everything?", warning, "Show everything", danger=True):
            self.room.unblind()
            self._reopen()
