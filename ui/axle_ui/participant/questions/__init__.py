"""One widget for each kind of question."""

from collections.abc import Callable
from typing import Any

from axle_desktop.study.kinds import Number, One, Scale, Several, Span, Text
from axle_desktop.study.kinds.base import Question
from axle_ui.participant.questions.base import Asking, Field
from axle_ui.participant.questions.choosing import OneField, ScaleField, SeveralField
from axle_ui.participant.questions.marking import SpanField
from axle_ui.participant.questions.typed import NumberField, TextField

WIDGETS: dict[type[Question], Callable[[Any, Asking], Field]] = {
    Scale: ScaleField,
    One: OneField,
    Several: SeveralField,
    Text: TextField,
    Number: NumberField,
    Span: SpanField,
}
