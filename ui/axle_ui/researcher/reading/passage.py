"""One passage, in which words are selected and given a code or a memo."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox

from axle_desktop.coding.reading.excerpts import Excerpt
from axle_desktop.errors import BadInput
from axle_desktop.workflows.reading import Room
from axle_ui import dialogs
from axle_ui.researcher.coding.marked import MarkedText
from axle_ui.researcher.reading.asking import ask_memo
from axle_ui.table import Table
from axle_ui.widgets import Panel, beside, button, message, row, say


class PassagePanel(Panel):
    changed = Signal()

    def __init__(self, room: Room) -> None:
        self._room, self.place, self._query = room, 0, ""
        self._excerpts: list[Excerpt] = []
        self._prompt, self._problem, self.text = message("quiet"), message(), MarkedText("Passage")
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.name.setAccessibleName("Code")
        if (entry := self.name.lineEdit()) and (completer := self.name.completer()):
            entry.setPlaceholderText("Choose a code, or type a new one")
            entry.returnPressed.connect(self._code, Qt.ConnectionType.QueuedConnection)
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        self._give = button("Code the passage", self._code, "primary")
        headings = "Code", "Coder", "Words", "Memo"
        self.table = Table("Codes and memos here", headings, most_rows=2)
        self._on_excerpt = row(
            button("Its memo…", self._note, "link"), button("Remove", self._remove, "link")
        )
        giving = beside(self.name, self._give, button("Memo…", self._memo))
        self._memo_shown = message("quiet")
        super().__init__(
            self._prompt,
            self.text,
            giving,
            self._problem,
            self.table,
            self._memo_shown,
            self._on_excerpt,
            role="plain",
        )
        self.text.selectionChanged.connect(self._caption)
        self.table.chosen.connect(self._shade)

    def _caption(self) -> None:
        self._give.setText(
            "Code the selection" if self.text.textCursor().hasSelection() else "Code the passage"
        )

    def show_passage(self, place: int, query: str) -> None:
        room, typed = self._room, self.name.currentText()
        if place != self.place:
            self.text.select(0, 0)
        self.place, self._query, self._excerpts = place, query, room.excerpts(place)
        text = room.corpus.texts[place]
        say(self._prompt, text.prompt and f"In answer to: {text.prompt}")
        say(self._problem, "")
        self.name.clear()
        self.name.addItems([each.label for each, _ in room.themes.under()])
        self.name.setEditText(typed)
        self.table.fill(
            [
                (
                    room.label(each),
                    each.coder,
                    shortened(text.passage.text[each.start : each.end], 30),
                    shortened(each.memo, 40),
                )
                for each in self._excerpts
            ]
        )
        self.table.setVisible(bool(self._excerpts))

    @property
    def _chosen(self) -> Excerpt | None:
        return None if self.table.current is None else self._excerpts[self.table.current]

    def _shade(self) -> None:
        chosen = self._chosen
        self._on_excerpt.setVisible(bool(chosen and chosen.coder == self._room.coder))
        say(self._memo_shown, chosen.memo if chosen else "")
        self.text.show_text(
            self._room.corpus.texts[self.place].passage.text,
            tinted=[each.span for each in ([chosen] if chosen else self._excerpts)],
            marked=self._room.hits(self.place, self._query),
        )

    def _code(self) -> None:
        try:
            self._room.code_as(self.place, *self.text.selected, self.name.currentText())
        except BadInput as refusal:
            say(self._problem, str(refusal))
        else:
            self.changed.emit()

    def _memo(self) -> None:
        start, end = self.text.selected
        if ask_memo(self, "", lambda memo: self._room.code(self.place, start, end, "", memo)):
            self.changed.emit()

    def _note(self) -> None:
        if (chosen := self._chosen) and ask_memo(
            self, chosen.memo, partial(self._room.note, self.place, chosen)
        ):
            self.changed.emit()

    def _remove(self) -> None:
        warning = "Its memo goes with it."
        if (chosen := self._chosen) and (
            not chosen.memo or dialogs.confirm(self, "Remove it?", warning, "Remove", danger=True)
        ):
            self._room.remove(self.place, chosen)
            self.changed.emit()


def shortened(text: str, most: int) -> str:
    """On one line."""
    return " ".join(text[:most].split()) + "…" * (len(text) > most)
