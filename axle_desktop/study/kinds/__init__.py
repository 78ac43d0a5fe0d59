"""The kinds of question. Each module holds all that the core knows about its kind."""

from typing import Annotated, get_args

from pydantic import Field

from axle_desktop.study.kinds.base import Question
from axle_desktop.study.kinds.choice import One, Several
from axle_desktop.study.kinds.number import Number
from axle_desktop.study.kinds.scale import Scale
from axle_desktop.study.kinds.span import Span
from axle_desktop.study.kinds.text import Text

AnyQuestion = Scale | One | Several | Text | Number | Span
KINDS: tuple[type[Question], ...] = get_args(AnyQuestion)
Questions = Annotated[tuple[Annotated[AnyQuestion, Field(discriminator="kind")], ...], Field(max_length=200)]
