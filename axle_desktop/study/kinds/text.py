"""Text in the person's own words."""

import random
from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from axle_desktop.placeholders import fill
from axle_desktop.study.kinds.base import LONGEST_TEXT, Answers, CellType, Column, Fault, Level, Question
from axle_desktop.study.terms import at_least
from axle_desktop.study.wording import Wording
from axle_desktop.text import count_words

_FILLER = (
    "morning market river school neighbour garden letter season village kitchen journey window "
    "story friend evening road harvest bridge radio cousin weather table question answer"
)


def made_up_words(rng: random.Random, count: int) -> str:
    """That many random words, which nobody could take for a real answer."""
    return " ".join(["Simulated:", *rng.choices(_FILLER.split(), k=count - 1)]) + "."


def length_gap(written: str, words: Wording, fewest: int = 0, most: int = 0) -> str:
    """What the next button says of a text that is empty, too short or too long; otherwise nothing."""
    if not written.strip():
        return words.common.needs_answer
    if len(written) > LONGEST_TEXT:
        return words.common.too_long
    count = count_words(written)
    if count < fewest:
        return fill(words.common.needs_words, count=fewest - count)
    return fill(words.questions.too_many_words, count=count - most) if 0 < most < count else ""


class Text(Question):
    name: ClassVar[str] = "Text"
    typed: ClassVar[bool] = True

    kind: Literal["text"]
    fewest_words: int = at_least(0, 0)
    """The fewest words in an answer."""
    most_words: int = at_least(0, 0)
    """The most words in an answer; 0 for no limit."""
    lines: int = at_least(1, 5, 12)
    """The height of the box. It grows as the person types."""

    def faults(self) -> Iterator[Fault]:
        if 0 < self.most_words < self.fewest_words:
            yield ("most_words",), "allows fewer words than it needs. Raise the most, or set it to 0."

    def fits(self, answers: Answers, item_text: str) -> bool:
        return isinstance(answers[self.id], str)

    def needed(self, words: Wording) -> str:
        return words.common.needs_answer

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        limits = (self.fewest_words, self.most_words) if minimums else ()
        return length_gap(str(answers[self.id]), words, *limits)

    @property
    def words_column(self) -> str:
        return f"{self.id}_words"

    def columns(self) -> tuple[Column, ...]:
        counted = f"{self.caption}, in words" if " " in self.caption else f"{self.caption} words"
        return (
            Column(self.id, CellType.WORDS, f"{self.caption}; empty if it wasn't given.", self.caption),
            Column(self.words_column, CellType.INTEGER, f"Words in {self.id}.", counted, Level.INTERVAL),
        )

    def cells(self, answers: Answers, item_text: str) -> dict[str, Any]:
        written = answers[self.id]
        return {self.id: written or None, self.words_column: count_words(written) or None}

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        count = max(self.fewest_words, 2) + rng.randint(0, 4 * self.lines)
        return {self.id: made_up_words(rng, min(count, self.most_words or count))}
