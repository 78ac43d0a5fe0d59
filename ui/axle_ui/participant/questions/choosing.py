"""Widgets for scales and choices."""

from typing import Any

from PySide6.QtWidgets import QLabel

from axle_desktop.study.kinds import One, Scale, Several
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.kinds.choice import Choice as ChoiceQuestion
from axle_ui.choices import Choice, Tick
from axle_ui.participant.questions.base import Asking, Field
from axle_ui.participant.textbox import Answer
from axle_ui.widgets import Panel, label, row

_DECLINED = False
"""The value of the button that declines, which no option's id or number can be."""


class _Radios(Field):
    def __init__(
        self, question: Question, asking: Asking, options: list[tuple[Any, str, str]], across: bool
    ) -> None:
        super().__init__(asking.prompt)
        self._id = question.id
        # A dict takes False for 0, which is the first point of some scales.
        own = [(str(value) if value == 0 else value, *words) for value, *words in options]
        own += [(_DECLINED, asking.decline)] if asking.decline else []
        self._choice = Choice(asking.prompt, own, across=across, whole=True)
        self.buttons = self._choice.buttons
        if asking.decline and across:  # It is no point of the scale.
            self._choice.body.addWidget(self.buttons[_DECLINED])
        self.body.addWidget(self._choice)
        self.setFocusProxy(self._choice)
        self._choice.changed.connect(self.changed)

    def answers(self) -> dict[str, Any]:
        value = self._choice.value
        return {self._id: None if value is _DECLINED else "" if value is None else value}

    @property
    def draft(self) -> Any:
        return self._choice.value

    def restore(self, draft: Any) -> None:
        self._choice.choose(draft)


class ScaleField(_Radios):
    def __init__(self, question: Scale, asking: Asking) -> None:
        """Where only some points have a label, every point shows its number."""
        numbered = not all(point.label for point in question.points)
        options = [
            (each.value, f"{each.value} {point.label}".strip() if numbered else each.label, each.meaning)
            for each, point in zip(question.categories, question.points, strict=True)
        ]
        across = not any(each.meaning for each in question.points)
        super().__init__(question, asking, options, across=across)
        if numbered and across:
            self._set_labels_apart(question)

    def _set_labels_apart(self, question: Scale) -> None:
        """Above the points, which are then evenly spaced and alike in every language."""
        labels = []
        for each, point, radio in zip(
            question.categories, question.points, self.buttons.values(), strict=False
        ):
            [shown] = radio.findChildren(QLabel)
            shown.setProperty("aloud", shown.text())
            shown.setText(str(each.value))
            labels += [label(f"{each.value} = {point.label}   ", "quiet")] * bool(point.label)
        for anchor in labels:
            anchor.setProperty("aloud", "")
        self._choice.body.insertWidget(1, row(*labels))

    def answers(self) -> dict[str, Any]:
        return {name: 0 if value == "0" else value for name, value in super().answers().items()}


class _Other(Answer):
    """The box for an "other" in the person's own words, shown while that option is chosen."""

    def __init__(self, question: ChoiceQuestion, asking: Asking, field: Field) -> None:
        super().__init__(
            asking.words.common,
            asking.words.questions.other,
            lines=1,
            key=question.keys[-1],
            needs_words=True,
        )
        self._question, self._field = question, field
        field.body.addWidget(self)
        self.hide()
        self.changed.connect(field.changed)
        field.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setVisible(self._question.asks_other(self._field.answers()[self._question.id]))

    def answers(self) -> dict[str, Any]:
        return dict.fromkeys(self._question.keys[1:], self.typed)


class OneField(_Radios):
    def __init__(self, question: One, asking: Asking) -> None:
        options = [(each.value, each.label, each.meaning) for each in question.categories]
        super().__init__(question, asking, options, across=False)
        self.other = _Other(question, asking, self)

    def answers(self) -> dict[str, Any]:
        return super().answers() | self.other.answers()

    @property
    def draft(self) -> Any:
        return [super().draft, self.other.draft] if self.other.typed else super().draft

    def restore(self, draft: Any) -> None:
        if isinstance(draft, list):
            self.other.restore(draft[1])
        super().restore(draft[0] if isinstance(draft, list) else draft)


class SeveralField(Field):
    def __init__(self, question: Several, asking: Asking) -> None:
        super().__init__(asking.prompt)
        self._id = question.id
        self.add_prompt(asking, asking.words.questions.several)
        self.buttons = {each.value: Tick(each.label, meaning=each.meaning) for each in question.categories}
        self._declined = Tick(asking.decline)
        ticks = Panel(*self.buttons.values(), role="plain")
        ticks.body.setSpacing(0)
        self.body.addWidget(ticks)
        self.other = _Other(question, asking, self)
        self.body.addWidget(self._declined)
        self._declined.setVisible(bool(asking.decline) and not question.optional)
        self.setFocusProxy(next(iter(self.buttons.values()), self._declined))
        for tick in (*self.buttons.values(), self._declined):
            tick.toggled.connect(self._toggled)

    def _toggled(self) -> None:
        for tick in self.buttons.values():
            tick.setEnabled(not self._declined.isChecked())
        self.changed.emit()

    @property
    def _chosen(self) -> tuple[Any, ...]:
        return tuple(value for value, tick in self.buttons.items() if tick.isChecked())

    def answers(self) -> dict[str, Any]:
        return {self._id: None if self._declined.isChecked() else self._chosen} | self.other.answers()

    @property
    def draft(self) -> Any:
        return [list(self._chosen), self._declined.isChecked(), self.other.draft]

    def restore(self, draft: Any) -> None:
        chosen, declined, other = draft
        for value, tick in self.buttons.items():
            tick.setChecked(value in chosen)
        self._declined.setChecked(declined)
        self.other.restore(other)
