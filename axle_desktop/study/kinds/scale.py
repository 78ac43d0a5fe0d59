"""A scale: one of several ordered points, stored as its number."""

import random
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from axle_desktop.study.kinds.base import Answers, Category, CellType, Column, Fault, Level, Question
from axle_desktop.study.problems import excerpt, repeats
from axle_desktop.study.terms import Line, Part, at_least
from axle_desktop.study.wording import Wording


class Point(Part):
    label: Line = ""
    """What the participant sees. Without a label, a point shows its number."""
    meaning: Line = ""
    """A short explanation, shown with the label."""


class Scale(Question):
    name: ClassVar[str] = "Scale"
    ordered: ClassVar[bool] = True

    kind: Literal["scale"]
    points: Annotated[tuple[Point, ...], Field(max_length=11)] = ()
    """From least to most."""
    first: int = at_least(-5, 1, 1)
    """The number of the first point."""

    @property
    def categories(self) -> tuple[Category, ...]:
        return tuple(
            Category(number, point.label or str(number), point.meaning)
            for number, point in enumerate(self.points, self.first)
        )

    @property
    def signature(self) -> object:
        return len(self.points) if self.first == 1 else [self.first, len(self.points)]

    def faults(self) -> Iterator[Fault]:
        if len(self.points) < 2:
            yield ("points",), "needs at least 2 points. Add more."
        for index, label in repeats(point.label for point in self.points):
            yield ("points", index, "label"), f"has two points labelled {excerpt(label)}. Change one."

    def fits(self, answers: Answers, item_text: str) -> bool:
        value = answers[self.id]
        return isinstance(value, int) and 0 <= value - self.first < len(self.points)

    def needed(self, words: Wording) -> str:
        return words.questions.needs_choice

    def spelt(self, value: Any, item_text: str = "") -> str:
        """Where only some points have a label, a number means little without the scale's length."""
        if all(point.label for point in self.points):
            return super().spelt(value)
        return f"{value}/{self.first + len(self.points) - 1} {self.points[value - self.first].label}".strip()

    def distance(self, one: Any, other: Any) -> float:
        return float(abs(one - other))

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}, from {self.first} (least); see the options table."
        return (Column(self.id, CellType.INTEGER, meaning, self.caption, Level.ORDINAL),)

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        return {self.id: self.first + min(int(lean * len(self.points)), len(self.points) - 1)}
