"""The vignette and the interview."""

from collections.abc import Iterator

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from axle_desktop.placeholders import fill
from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.stages import StepKind
from axle_ui.participant.base import Fold, StepPage
from axle_ui.participant.textbox import Answer
from axle_ui.player import clock
from axle_ui.widgets import Panel, label


def _bubble(role: str, *parts: QWidget) -> QWidget:
    """The interviewer's stand at one side, and the person's at the other."""
    bubble, holder = Panel(*parts), QWidget()
    bubble.setProperty("role", role)
    across = QHBoxLayout(holder)
    across.setContentsMargins(0, 0, 0, 0)
    across.addWidget(bubble, 6)
    across.insertStretch(role == "asked", 1)
    return holder


def _talk(state: State) -> Iterator[QWidget]:
    for turn, answered in zip(state.session.turns, state.session.all(ev.Answered), strict=True):
        recorded = "".join(f"🎤 {clock(each.seconds)}" for each in answered.spoken)
        said = turn.answer or recorded or state.study.text.interview.declined
        for bubble in (_bubble("asked", label(turn.question.text)), _bubble("said", label(said))):
            bubble.setProperty("aside", True)
            yield bubble


def _keep_at_the_end(page: StepPage) -> None:
    bar = page.column.verticalScrollBar()
    bar.rangeChanged.connect(lambda _, most: bar.setValue(most))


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
        self.column.add(*_talk(state), _bubble("asked", label(waiting, "quiet"), bar))
        _keep_at_the_end(self)
        self.finish("")


class QuestionPage(StepPage):
    def __init__(self, state: State) -> None:
        words, turns, question = state.study.text.interview, state.session.turns, state.question
        assert question is not None
        super().__init__(state, words.title)
        if state.topic.vignette:
            self.column.add(Fold(words.show_vignette, Panel(label(state.topic.vignette))))
        earlier = Panel(*_talk(state), role="plain")
        earlier.setAccessibleName(words.show_earlier)
        self.column.add(earlier)
        count = fill(words.progress, number=len(turns) + 1, total=state.study.interview.answers)
        self.column.add(_bubble("asked", label(count, "hint"), label(question.text, "large")))
        self._answer = self.ask("text", Answer(self.words.common, words.answer, lines=4))
        self._answer.box.setAccessibleDescription(question.text)
        self.setFocusProxy(self._answer)
        _keep_at_the_end(self)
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
