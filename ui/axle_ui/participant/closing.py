"""The pages after the items: reflexivity, background and debrief."""

from collections.abc import Sequence

from axle_desktop.session.cards import Comparison
from axle_desktop.session.rules import Gap
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel

from axle_desktop.records import events as ev
from axle_desktop.records.stages import needs_screener
from axle_desktop.session.state import State
from axle_desktop.study.wording import fill
from axle_ui.choices import Choice, Tick
from axle_ui.participant.base import SessionPage, optional_choice, optional_value, receipt_card
from axle_ui.participant.textbox import Answer
from axle_ui.widgets import Card, label


class ReflexivityPage(SessionPage):
    def __init__(self, state: State, comparisons: Sequence[Comparison]) -> None:
        words = state.study.text.reflexivity
        alone = not any(comparison.others for comparison in comparisons)
        super().__init__(state.study, words.alone_title if alone else words.title)
        self.column.add(label(words.alone_body if alone else words.body), *map(self._card, comparisons))
        question, minimum = (
            words.alone_question if alone else words.question,
            self.study.design.limits.reflection_words,
        )
        self._text = self.ask("text", Answer(self.words.common, question, minimum=minimum, lines=7))
        self.finish(
            self.words.common.next, (self.words.common.decline, lambda: self.declined.emit(ev.Reflected()))
        )

    def _card(self, comparison: Comparison) -> Card:
        words, card = self.words.reflexivity, Card(label(comparison.item.text, "large"))
        card.body.setSpacing(12)
        for number, other in enumerate(comparison.others, 1):
            who = fill(words.other, number=number)
            reading = (
                self._reading(who, other.harm, other.rationale) if other else [label(words.gone, "quiet")]
            )
            card.body.addWidget(Card(*reading, role="plain"))
        own = comparison.own
        card.body.addWidget(Card(*self._reading(words.own, own.harm or 1, own.rationale), role="tinted"))
        return card

    def _reading(self, who: str, harm: int, rationale: str | None) -> list[QLabel]:
        scale = self.study.design.harm
        heading = label(f"{who} · {scale[min(harm, len(scale)) - 1].label}", "strong")
        return [heading, label(rationale)] if rationale else [heading]

    def answer(self) -> ev.Event:
        return ev.Reflected(text=self._text.value)


class BackgroundPage(SessionPage):
    def __init__(self, state: State) -> None:
        words, design = state.study.text.background, state.study.design
        super().__init__(state.study, words.title)
        self.column.add(label(words.body))
        self._screener = None
        if needs_screener(state.session, state.study):
            answers = [(stratum.id, stratum.answer) for stratum in design.strata]
            self._screener = self.ask(
                "stratum", optional_choice(state.scenario.screener, answers, words.rather_not)
            )
        self._asked: dict[str, Choice | Answer] = {}
        for each in design.demographics:
            name = f"demographic {each.id}"
            if each.options:
                options = [(option, option) for option in each.options]
                self._asked[each.id] = self.ask(
                    name, optional_choice(each.question, options, words.rather_not)
                )
            else:
                self._asked[each.id] = self.ask(name, Answer(self.words.common, each.question, lines=1))
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        given = {name: (field.value or "").strip() for name, field in self._asked.items()}
        return ev.Described(
            stratum=optional_value(self._screener) if self._screener else None,
            demographics={name: value for name, value in given.items() if value},
        )


class DebriefPage(SessionPage):
    erase_requested = Signal()

    def __init__(self, state: State) -> None:
        words, session = state.study.text.debrief, state.session
        super().__init__(state.study, words.title)
        self.column.add(label(words.body))
        posts = {item.id: item.text for item in state.items}
        explained = [each for each in session.labels if each.rationale]
        self._all = Tick(words.share_all)
        self._all.clicked.connect(self._share_all)
        if explained:
            self.column.add(label(words.share, "strong"), self._all)
        self._shared = {
            each.item: self.ask(f"share {each.item}", Tick(posts[each.item], meaning=each.rationale or ""))
            for each in explained
        }
        self._quote = self.ask(
            "quotable", Choice(words.quote, [("yes", words.quote_yes), ("no", words.quote_no)])
        )
        self.column.add(receipt_card(self.words.introduction, session.start.receipt))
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
