"""The pages before the work: consent, introduction and disclosure."""

from axle_desktop.session.rules import Gap
from PySide6.QtCore import Signal

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm
from axle_desktop.study.wording import fill
from axle_ui.choices import Tick
from axle_ui.participant.base import SessionPage, optional_choice, optional_value, receipt_card
from axle_ui.participant.textbox import Answer
from axle_ui.widgets import label


class ConsentPage(SessionPage):
    refused = Signal()

    def __init__(self, study: Study) -> None:
        words = study.text.consent
        super().__init__(study, words.title)
        self.column.add(label(words.body))
        self._ticks = {name: self.ask(name, Tick(getattr(words, name))) for name in ("agree", "own_words")}
        self.finish(words.accept, (words.refuse, self.refused.emit))

    def gap(self) -> Gap | None:
        unticked = (name for name, tick in self._ticks.items() if not tick.isChecked())
        return next((Gap(name, self.words.consent.needs_ticks) for name in unticked), None)


class IntroductionPage(SessionPage):
    def __init__(self, state: State) -> None:
        words, start = state.study.text.introduction, state.session.start
        super().__init__(state.study, words.title)
        body = words.elicitation if start.arm is Arm.ELICITATION else words.control
        self.column.add(label(fill(body, items=len(state.items))), receipt_card(words, start.receipt))
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        return ev.Read(stage=ev.Stage.INTRODUCTION)


class DisclosurePage(SessionPage):
    def __init__(self, state: State) -> None:
        words, common, design = state.study.text.disclosure, state.study.text.common, state.study.design
        super().__init__(state.study, words.title)
        options = [(option.id, option.label) for option in design.connections]
        question = fill(words.connection, theme=state.scenario.theme)
        self._connection = self.ask("connection", optional_choice(question, options, common.decline))
        self._duration = self.ask("duration", Answer(common, words.duration, lines=1, decline=common.decline))
        self._description = self.ask(
            "description",
            Answer(
                common,
                words.description,
                minimum=design.limits.disclosure_words,
                lines=3,
                decline=common.decline,
            ),
        )
        self.finish(common.next)

    def answer(self) -> ev.Event:
        return ev.Disclosed(
            connection=optional_value(self._connection),
            duration=self._duration.value,
            description=self._description.value,
        )
