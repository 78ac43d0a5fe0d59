"""One choice and several choices, stored as their options' ids, with any "other" in the person's words."""

import random
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from axle_desktop.placeholders import fill
from axle_desktop.study.kinds.base import (
    LONGEST_TEXT,
    Answers,
    Category,
    CellType,
    Column,
    Fault,
    Level,
    Question,
    Value,
)
from axle_desktop.study.kinds.text import made_up_words
from axle_desktop.study.problems import excerpt, repeats
from axle_desktop.study.terms import Line, Part, at_least
from axle_desktop.study.wording import Wording

SEPARATOR = ";"
"""Between the ids of several choices in one exported cell."""


class Option(Part):
    id: Annotated[Line, Field(min_length=1)]
    """The short name that is stored and exported."""
    label: Line = ""
    """What the participant sees."""
    meaning: Line = ""
    """A short explanation, shown with the label."""
    other: bool = False
    """Whoever chooses it is asked to say what, in their own words."""


class Choice(Question):
    options: Annotated[tuple[Option, ...], Field(max_length=500)] = ()

    @property
    def categories(self) -> tuple[Category, ...]:
        return tuple(Category(each.id, each.label, each.meaning) for each in self.options)

    @property
    def signature(self) -> object:
        return [self.kind, sorted(option.id for option in self.options)]

    @property
    def other_key(self) -> str:
        return f"{self.id}_other"

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.id, self.other_key) if any(each.other for each in self.options) else (self.id,)

    def chosen(self, value: Any) -> list[Option]:
        """The options in an answer, in the question's order."""
        ids = value if isinstance(value, tuple) else (value,)
        return [option for option in self.options if option.id in ids]

    def asks_other(self, value: Any) -> bool:
        return any(option.other for option in self.chosen(value))

    def faults(self) -> Iterator[Fault]:
        if not self.options:
            yield ("options",), "has no options. Add some."
        for index, option in enumerate(self.options):
            if not option.label:
                yield ("options", index, "label"), f"has no label for the option {option.id}. Write one."
        for key in ("id", "label"):
            for index, value in repeats(getattr(option, key) for option in self.options):
                yield ("options", index, key), f"has two options with the {key} {excerpt(value)}. Change one."
        if sum(option.other for option in self.options) > 1:
            yield ("options",), "has more than one “other”. Keep one."

    def fits(self, answers: Answers, item_text: str) -> bool:
        other = answers.get(self.other_key) if self.other_key in self.keys else None
        return other is None or (isinstance(other, str) and self.asks_other(answers[self.id]))

    def needed(self, words: Wording) -> str:
        return words.questions.needs_choice

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        if not self.asks_other(answers[self.id]):
            return ""
        other = answers.get(self.other_key) or ""
        if len(other) > LONGEST_TEXT:
            return words.common.too_long
        return "" if other.strip() else words.questions.needs_other

    def stored(self, answers: Answers) -> dict[str, Value]:
        keys = self.keys if self.asks_other(answers[self.id]) else (self.id,)
        return {key: answers[key] for key in keys}

    def spelt(self, value: Any, item_text: str = "") -> str:
        return "; ".join(option.label for option in self.chosen(value))

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}: what the person wrote for “other”."
        return tuple(Column(key, CellType.WORDS, meaning, f"{self.caption}, other") for key in self.keys[1:])

    def _with_other(self, rng: random.Random, value: Value) -> dict[str, Any]:
        return {self.id: value} | ({self.other_key: made_up_words(rng, 4)} if self.asks_other(value) else {})


class One(Choice):
    name: ClassVar[str] = "One choice"

    kind: Literal["one"]

    def fits(self, answers: Answers, item_text: str) -> bool:
        value = answers[self.id]
        return isinstance(value, str) and bool(self.chosen(value)) and super().fits(answers, item_text)

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}: the option's id; see the options table."
        return Column(self.id, CellType.TEXT, meaning, self.caption, Level.NOMINAL), *super().columns()

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        return self._with_other(
            rng, self.options[min(int(lean * len(self.options)), len(self.options) - 1)].id
        )


class Several(Choice):
    name: ClassVar[str] = "Several choices"

    kind: Literal["several"]
    fewest: int = at_least(1, 1, 500)
    """The fewest options that make an answer."""
    most: int = at_least(0, 0, 500)
    """The most options that may be chosen; 0 for no limit."""

    def faults(self) -> Iterator[Fault]:
        yield from super().faults()
        if self.options and self.fewest > min(self.most or len(self.options), len(self.options)):
            yield ("fewest",), "asks for more choices than it allows. Lower the fewest."
        for index, option in enumerate(self.options):
            if SEPARATOR in option.id:
                yield ("options", index, "id"), f"has “{SEPARATOR}” in an option's id. Remove it."

    def fits(self, answers: Answers, item_text: str) -> bool:
        value = answers[self.id]
        known = isinstance(value, tuple) and 0 < len(value) == len(self.chosen(value))
        return known and super().fits(answers, item_text)

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        count = len(self.chosen(answers[self.id]))
        if count < self.fewest:
            return fill(words.questions.needs_at_least, count=self.fewest)
        if 0 < self.most < count:
            return fill(words.questions.needs_at_most, count=self.most)
        return super().gap(answers, words)

    def distance(self, one: Any, other: Any) -> float:
        return len({*one} ^ {*other}) / len({*one, *other})

    def _column_of(self, option: Option) -> str:
        return f"{self.id}.{option.id}"

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}: the chosen options' ids, separated by semicolons."
        each = (
            Column(
                self._column_of(option),
                CellType.INTEGER,
                f"1 if “{option.label}” was chosen; otherwise 0.",
                f"{self.caption}: {option.label}",
                Level.BINARY,
            )
            for option in self.options
        )
        return Column(self.id, CellType.TEXT, meaning, self.caption, Level.SET), *each, *super().columns()

    def cells(self, answers: Answers, item_text: str) -> dict[str, Any]:
        chosen = self.chosen(answers[self.id])
        each = {self._column_of(option): int(option in chosen) for option in self.options}
        joined = SEPARATOR.join(option.id for option in chosen)
        return super().cells(answers, item_text) | {self.id: joined} | each

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        most = min(self.most or len(self.options), len(self.options), self.fewest + 2)
        nearest = sorted(
            enumerate(self.options), key=lambda each: abs(rng.gauss(each[0] / len(self.options) - lean, 0.3))
        )
        picked = sorted(nearest[: rng.randint(self.fewest, most)])
        return self._with_other(rng, tuple(option.id for _, option in picked))
