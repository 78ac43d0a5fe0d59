"""A number, typed in the digits of any script."""

import math
import random
import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from axle_desktop.placeholders import fill
from axle_desktop.study.kinds.base import Answers, CellType, Column, Fault, Level, Question, Value
from axle_desktop.study.terms import Line
from axle_desktop.study.wording import Wording

LARGEST = 10**12
_SIGNS = str.maketrans(",٫−", "..-")
# 1,000 and 1.000 are a thousand to some people and one to others, so neither is guessed at.
_PLAIN = re.compile(r"(?!-?(?!0)\d{1,3}\.\d{3}$)-?(\d{1,12}(\.\d{1,9})?|\.\d{1,9})")
Bound = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


def _read(value: Any) -> int | float | None:
    """The number that was typed, or `None` if it isn't plainly one."""
    if isinstance(value, str) and _PLAIN.fullmatch(typed := value.strip().translate(_SIGNS)):
        value = float(typed)
    if not isinstance(value, int | float) or abs(value) > LARGEST:
        return None
    return int(value) if value == int(value) else value


class Number(Question):
    name: ClassVar[str] = "Number"
    ordered: ClassVar[bool] = True

    kind: Literal["number"]
    minimum: Bound | None = None
    """The lowest number allowed, if there is one."""
    maximum: Bound | None = None
    """The highest number allowed, if there is one."""
    decimals: bool = False
    """Allow numbers that aren't whole."""
    unit: Line = ""
    """Shown beside the box, such as years."""

    @property
    def signature(self) -> object:
        return [self.kind, self.unit]

    @property
    def _range(self) -> tuple[float, float]:
        low = -LARGEST if self.minimum is None else self.minimum
        high = LARGEST if self.maximum is None else self.maximum
        return (low, high) if self.decimals else (math.ceil(low), math.floor(high))

    def faults(self) -> Iterator[Fault]:
        low, high = self._range
        if low > high:
            yield ("maximum",), "allows no number at all. Raise the maximum."

    def fits(self, answers: Answers, item_text: str) -> bool:
        value, (low, high) = answers[self.id], self._range
        return isinstance(value, int | float) and low <= value <= high and (self.decimals or value % 1 == 0)

    def needed(self, words: Wording) -> str:
        return words.questions.needs_number

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        number, (low, high) = _read(answers[self.id]), self._range
        if number is None:
            return words.questions.needs_plain_number
        if isinstance(number, float) and not self.decimals:
            return words.questions.needs_whole_number
        if number < low:
            return fill(words.questions.number_too_low, limit=f"{low:.12g}")
        return fill(words.questions.number_too_high, limit=f"{high:.12g}") if number > high else ""

    def stored(self, answers: Answers) -> dict[str, Value]:
        return {self.id: _read(answers[self.id]) or 0}

    def spelt(self, value: Any, item_text: str = "") -> str:
        return f"{value} {self.unit}".strip()

    def distance(self, one: Any, other: Any) -> float:
        return float(abs(one - other))

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}, in {self.unit}." if self.unit else f"{self.caption}."
        held = CellType.NUMBER if self.decimals else CellType.INTEGER
        return (Column(self.id, held, meaning, self.caption, Level.INTERVAL),)

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        low, high = self._range
        low = min(0, high) if self.minimum is None else low
        high = min(high, low + 100) if self.maximum is None else high
        number = round(low + lean * (high - low), 2 if self.decimals else None)
        return {self.id: min(max(number, low), high)}
