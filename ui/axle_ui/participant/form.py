"""Pages that ask the study's own questions."""

from typing import Any

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_ui.choices import Choice
from axle_ui.participant.base import StepPage
from axle_ui.participant.questions import WIDGETS
from axle_ui.participant.questions.base import Asking, Field
from axle_ui.widgets import label


class QuestionsPage(StepPage):
    def ask_questions(self, *, prefix: str = "", note_optional: bool = True) -> None:
        """Add a widget for each of the page's questions. It is on show only while its question is asked."""
        state, questionnaire = self.state, self.state.questionnaire
        self.questions: dict[str, Field] = {}
        for question in questionnaire.questions:
            if question.applies(questionnaire.item_text):
                note = self.words.questions.optional * (note_optional and question.optional)
                prompt = state.worded(question.prompt)
                asking = Asking(self.words, prompt, state.declining(question), note, questionnaire.item_text)
                self.questions[question.id] = self.ask(
                    prefix + question.id, WIDGETS[type(question)](question, asking)
                )
        self.edited.connect(self._show_asked)
        self._show_asked()

    def answers(self) -> dict[str, Any]:
        return {key: value for field in self.questions.values() for key, value in field.answers().items()}

    def _show_asked(self) -> None:
        asked = {question.id for question in self.state.questionnaire.shown(self.answers())}
        for name, field in self.questions.items():
            field.setVisible(name in asked)

    def field_for(self, name: str) -> Any:
        return self.questions.get(name) or super().field_for(name)


class FormPage(QuestionsPage):
    def __init__(self, state: State) -> None:
        form = state.step.form
        assert form is not None
        super().__init__(state, state.worded(form.title))
        if form.body:
            self.column.add(label(state.worded(form.body)))
        self.ask_questions()
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        return ev.Filled(form=self.state.step.id).with_answers(self.answers())


class BackgroundPage(QuestionsPage):
    """The screener, if it is still needed, and the demographic questions."""

    def __init__(self, state: State) -> None:
        words = state.study.text.background
        super().__init__(state, words.title)
        self.column.add(label(words.body))
        self._screener = None
        if state.needs_screener:
            answers = [(stratum.id, stratum.answer) for stratum in state.study.design.strata]
            self._screener = self.ask(
                "stratum", Choice(state.topic.screener, [*answers, (False, words.rather_not)])
            )
        self.ask_questions(prefix="demographic ", note_optional=False)
        self.finish(self.words.common.next)

    def answer(self) -> ev.Event:
        chosen = self._screener.value if self._screener else False
        given = {key: value for key, value in self.answers().items() if value is not None}
        return ev.Described(stratum=None if chosen is False else chosen or "", demographics=given)
