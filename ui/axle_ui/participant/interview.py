"""The vignette and the interview."""

from PySide6.QtWidgets import QProgressBar

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.stages import StepKind
from axle_desktop.text import fill
from axle_ui.participant.base import Fold, StepPage
from axle_ui.participant.textbox import Answer
from axle_ui.widgets import Panel, label


class VignettePage(StepPage):
    def __init__(self, state: State) -> None:
        words = state.study.text.vignette
        super().__init__(state, words.title)
        self.column.add(label(words.body, "quiet"), Panel(label(state.topic.vignette, "large")))
        skip = ev.InterviewEnded(reason="declined")
        self.finish(self.words.common.next, (self.words.interview.skip, lambda: self.declined.emit(skip)))

    def answer(self) -> ev.Event:
        return ev.Read(stage=self.state.step.id)


class WaitingPage(StepPage):
    """While the interviewer finishes a question or the narrative."""

    def __init__(self, state: State) -> None:
        words = state.study.text
        talking = state.at is StepKind.INTERVIEW
        super().__init__(state, words.interview.title if talking else words.narrative.title)
        waiting = words.interview.waiting if talking else words.narrative.waiting
        bar = QProgressBar(maximum=0)
        bar.setAccessibleName(waiting)
        self.column.add(label(waiting, "quiet"), bar)
        self.finish("")


class QuestionPage(StepPage):
    def __init__(self, state: State) -> None:
        words, turns, question = state.study.text.interview, state.session.turns, state.question
        assert question is not None
        super().__init__(state, words.title)
        self.column.add(
            label(fill(words.progress, number=len(turns) + 1, total=state.study.interview.answers), "quiet"),
            Panel(label(question.text, "large"), role="tinted"),
        )
        self._answer = self.ask("text", Answer(self.words.common, words.answer, lines=6))
        self._answer.box.setAccessibleDescription(question.text)
        self.setFocusProxy(self._answer)
        if state.topic.vignette:
            self.column.add(Fold(words.show_vignette, Panel(label(state.topic.vignette))))
        if turns:
            earlier = [
                (label(turn.question.text, "quiet"), label(turn.answer or words.declined)) for turn in turns
            ]
            self.column.add(Fold(words.show_earlier, Panel(*(each for pair in earlier for each in pair))))
        early = state.may_finish_interview
        end = ev.InterviewEnded(reason="finished_early" if early else "declined")
        self.finish(
            words.send,
            (self.words.common.decline, lambda: self.declined.emit(ev.Answered())),
            (words.finish if early else words.skip, lambda: self.declined.emit(end)),
        )

    @property
    def typed(self) -> str:
        return self._answer.typed

    def answer(self) -> ev.Event:
        return ev.Answered(text=self._answer.value)
