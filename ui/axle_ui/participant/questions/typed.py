"""Widgets for answers that are typed: text and numbers."""

from typing import Any

from axle_desktop.study.kinds import Number, Text
from axle_ui import theme
from axle_ui.participant.questions.base import Asking, Field
from axle_ui.participant.textbox import Answer


class _Typed(Field):
    def __init__(self, question_id: str, answer: Answer) -> None:
        super().__init__(answer.box.accessibleName())
        self._id, self._answer, self.box = question_id, answer, answer.box
        self.body.addWidget(answer)
        self.setFocusProxy(answer)
        answer.changed.connect(self.changed)

    @property
    def typed(self) -> str:
        return self._answer.typed

    def answers(self) -> dict[str, Any]:
        return {self._id: self._answer.value}

    @property
    def draft(self) -> Any:
        return self._answer.draft

    def restore(self, draft: Any) -> None:
        self._answer.restore(draft)


class TextField(_Typed):
    def __init__(self, question: Text, asking: Asking) -> None:
        answer = Answer(
            asking.words.common,
            asking.prompt,
            minimum=question.fewest_words,
            lines=question.lines,
            decline=asking.decline,
            note=asking.note,
            key=question.id,
        )
        super().__init__(question.id, answer)


class NumberField(_Typed):
    def __init__(self, question: Number, asking: Asking) -> None:
        answer = Answer(
            asking.words.common,
            asking.prompt,
            lines=1,
            decline=asking.decline,
            note=asking.note,
            unit=question.unit,
            key=question.id,
            digits=True,
        )
        answer.box.setMaximumWidth(theme.px(200))
        super().__init__(question.id, answer)
