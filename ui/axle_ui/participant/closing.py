"""The pages after the items: reflexivity and the debrief."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QTextCharFormat
from PySide6.QtWidgets import QLabel, QWidget

from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.session.comparisons import Comparison, View
from axle_desktop.session.state import State
from axle_desktop.study.forms import Gap
from axle_desktop.study.item import Item
from axle_desktop.study.wording import Wording
from axle_ui.choices import Choice, Tick
from axle_ui.item_panel import ItemPanel
from axle_ui.participant.base import StepPage, receipt_panel
from axle_ui.participant.textbox import Answer, Reading
from axle_ui.widgets import Panel, label


def _view(who: str, view: View) -> list[QLabel]:
    heading = label(f"{who} · {view.label}", "strong")
    return [heading, label(view.reason)] if view.reason else [heading]


class ReflexivityPage(StepPage):
    def __init__(self, state: State, comparisons: Sequence[Comparison]) -> None:
        words = state.study.text.reflexivity
        alone = not any(comparison.others for comparison in comparisons)
        super().__init__(state, words.alone_title if alone else words.title)
        self.column.add(label(words.alone_body if alone else words.body), *map(self._card, comparisons))
        question, minimum = (
            words.alone_question if alone else words.question,
            self.study.design.reflexivity.fewest_words,
        )
        self._text = self.ask("text", Answer(self.words.common, question, minimum=minimum, lines=7))
        self.finish(
            self.words.common.next, (self.words.common.decline, lambda: self.declined.emit(ev.Reflected()))
        )

    def _card(self, comparison: Comparison) -> Panel:
        words, card = self.words.reflexivity, ItemPanel(comparison.item, self.study)
        card.body.setSpacing(12)
        for number, other in enumerate(comparison.others, 1):
            view = _view(fill(words.other, number=number), other) if other else [label(words.gone, "quiet")]
            card.body.addWidget(Panel(*view, role="plain"))
        card.body.addWidget(Panel(*_view(words.own, comparison.own), role="tinted"))
        return card

    def answer(self) -> ev.Event:
        return ev.Reflected(text=self._text.value)


def corrections(words: Wording, items: Sequence[Item]) -> list[QWidget]:
    """What is true about each false item that the person saw, as one text however many there are."""
    if not items:
        return []
    title = words.debrief.corrections
    text = Reading(title, "")
    cursor, plain, bold = text.textCursor(), QTextCharFormat(), QTextCharFormat()
    bold.setFontWeight(QFont.Weight.DemiBold)
    cursor.beginEditBlock()
    for number, item in enumerate(items):
        cursor.insertText("\n\n" * bool(number) + f"✗ {item.reminder}\n", plain)
        cursor.insertText(f"✓ {item.correction}", bold)
    text.direct()
    cursor.endEditBlock()
    return [label(title, "heading"), text]


class DebriefPage(StepPage):
    erase_requested = Signal()

    def __init__(self, state: State) -> None:
        words, session = state.study.text.debrief, state.session
        super().__init__(state, words.title)
        self.column.add(label(words.body))
        self.column.add(*corrections(self.words, state.corrections))
        self._all = Tick(words.share_all)
        self._all.clicked.connect(self._share_all)
        if state.to_share:
            self.column.add(label(words.share, "strong"), self._all)
        self._shared = {}
        for card in state.to_share:
            item = state.study.item(card.item)
            view = View.of(card, item, state.study)
            self._shared[item.id] = self.ask(
                f"share {item.id}", Tick(item.reminder, meaning=view.reason or view.label)
            )
        self._quote = self.ask(
            "quotable", Choice(words.quote, [("yes", words.quote_yes), ("no", words.quote_no)])
        )
        self.column.add(receipt_panel(self.words, session.start.receipt))
        self.edited.connect(self._match_all)
        self.finish(words.finish, (self.words.stop.erase, self.erase_requested.emit))

    def _share_all(self, shared: bool) -> None:
        for tick in self._shared.values():
            tick.setChecked(shared)

    def _match_all(self) -> None:
        self._all.setChecked(all(tick.isChecked() for tick in self._shared.values()))

    def gap(self) -> Gap | None:
        return None if self._quote.value else Gap("quotable", self.words.debrief.needs_quote)

    def answer(self) -> ev.Event:
        shared = tuple(item for item, tick in self._shared.items() if tick.isChecked())
        return ev.Debriefed(shared_items=shared, quotable=self._quote.value == "yes")
