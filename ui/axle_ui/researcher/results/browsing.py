"""Reading what people wrote: an item's answers, and a session's transcript beside its narrative."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from axle_desktop.analysis.tables import Tables
from axle_desktop.workflows import browsing
from axle_desktop.workflows.browsing import Entry, Interview
from axle_ui.item_panel import ItemPanel
from axle_ui.layouts import clear
from axle_ui.table import Table
from axle_ui.widgets import Panel, button, label

_AT_ONCE = 20


class Stack(Panel):
    """Cards one under another, made a few at a time since there may be thousands."""

    def __init__(self, panels: Iterable[QWidget], count: int) -> None:
        super().__init__(role="plain")
        self._panels, self._left = iter(panels), count
        self._more = button("Show more", self._grow)
        self.body.addWidget(self._more)
        self._grow()

    def _grow(self) -> None:
        for panel in islice(self._panels, _AT_ONCE):
            self.body.insertWidget(self.body.count() - 1, panel)
        self._left -= _AT_ONCE
        self._more.setVisible(self._left > 0)


def _panel(entry: Entry) -> Panel:
    panel = Panel(label(entry.heading, "strong"))
    for name, text in entry.texts:
        if len(entry.texts) > 1:
            panel.body.addWidget(label(name, "quiet"))
        panel.body.addWidget(label(text))
    return panel


def stacked(entries: Sequence[Entry]) -> Stack:
    return Stack(map(_panel, entries), len(entries))


class Browser(Panel):
    """A table, and under it whatever belongs to the chosen row."""

    def __init__(
        self, name: str, headers: list[str], hint: str, detail: Callable[[int], Iterable[QWidget]]
    ) -> None:
        self.table = Table(name, headers, most_rows=6)
        self._detail = Panel(role="plain")
        self._hint, self._detail_of = hint, detail
        super().__init__(self.table, self._detail, role="plain")
        self.table.chosen.connect(self._open)

    def _open(self) -> None:
        clear(self._detail.body)
        chosen = self.table.current
        for widget in [label(self._hint, "quiet")] if chosen is None else self._detail_of(chosen):
            self._detail.body.addWidget(widget)


class Items(Browser):
    def __init__(self, tables: Tables) -> None:
        self._tables, self._listing = tables, browsing.items(tables)
        super().__init__("Items", self._listing.headers, "Choose an item to read its answers.", self._widgets)
        self.table.fill(self._listing.rows)

    def _widgets(self, index: int) -> Iterator[QWidget]:
        count, entries = browsing.item_entries(self._tables, self._listing.ids[index])
        yield ItemPanel(*self._tables.originals[self._listing.ids[index]])
        yield Stack(map(_panel, entries), count)


class Sessions(Browser):
    def __init__(self, tables: Tables) -> None:
        self._tables, self._listing = tables, browsing.sessions(tables)
        super().__init__("Sessions", self._listing.headers, "Choose a session to read it.", self._widgets)
        self.table.fill(self._listing.rows)

    def _widgets(self, index: int) -> Iterator[QWidget]:
        session = self._listing.ids[index]
        if interview := browsing.interview(self._tables, session):
            pair = QWidget()
            layout = QHBoxLayout(pair)
            layout.setContentsMargins(0, 0, 0, 0)
            for panel in (Panel(*_transcript(interview)), Panel(*_narrative(interview), role="tinted")):
                panel.body.setAlignment(Qt.AlignmentFlag.AlignTop)
                layout.addWidget(panel, 1)
            yield pair
        yield from map(_panel, browsing.form_entries(self._tables, session))
        if labels := browsing.label_entries(self._tables, session):
            yield label("Items", "heading")
            yield stacked(labels)


def _transcript(interview: Interview) -> Iterator[QWidget]:
    yield label("Transcript", "heading")
    for question, answer in interview.turns:
        yield label(question, "quiet")
        if answer != "":
            yield label(answer) if answer else label("Declined.", "strong")


def _narrative(interview: Interview) -> Iterator[QWidget]:
    yield label("Narrative", "heading")
    yield label(interview.narrative) if interview.narrative else label("There is none.", "quiet")
    if interview.draft:
        yield label(f"The draft, which the participant {interview.draft[0]}", "strong")
        yield label(interview.draft[1], "quiet")
