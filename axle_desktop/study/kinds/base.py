"""What every kind of question has, and what a new kind must provide."""

import random
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from pydantic import StrictFloat, StrictInt

from axle_desktop.study.terms import Chosen, Id, Line, Part, Place, Prose, Reference
from axle_desktop.study.wording import Wording

Value = StrictInt | StrictFloat | str | tuple[str, ...] | tuple[tuple[StrictInt, StrictInt], ...]
Answers = Mapping[str, Any]
"""`Value`s by question id. A declined question is absent or `None`; one still to be answered is empty."""
Fault = tuple[Place, str]
"""A place inside a question, and what is wrong there, with the remedy."""

LONGEST_TEXT = 200_000
"""Characters in one answer: about 30,000 words."""


def is_empty(value: object) -> bool:
    return value == () or (isinstance(value, str) and not value.strip())


def includes(value: object, wanted: Collection[str]) -> bool:
    """Whether the answer to a scale or a choice is, or holds, one of the `wanted` numbers or ids."""
    chosen = value if isinstance(value, tuple) else () if value is None else (value,)
    return any(str(each) in wanted for each in chosen)


class Level(StrEnum):
    """A level of measurement. It decides a column's summary, agreement measure, test and chart."""

    ORDINAL = "ordinal"
    NOMINAL = "nominal"
    BINARY = "binary"
    INTERVAL = "interval"
    SET = "set"
    SPAN = "span"


class CellType(StrEnum):
    """What an exported column holds, as the data dictionary names it."""

    TEXT = "text"
    WORDS = "participant's text"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"


@dataclass(frozen=True)
class Column:
    name: str
    type: CellType
    meaning: str
    title: str = ""
    level: Level | None = None
    """`None` for a column that isn't analysed."""


@dataclass(frozen=True)
class Category:
    """One of the answers that a question offers."""

    value: int | str
    label: str
    meaning: str = ""


class Condition(Part):
    question: Reference = ""
    """An earlier scale or choice question. Leave it empty to ask always."""
    answers: tuple[Chosen, ...] = ()
    """The options' ids, or the scale's numbers, after which the question is asked."""

    def met(self, answers: Answers) -> bool:
        return not self.question or includes(answers.get(self.question), self.answers)


class Question(Part):
    name: ClassVar[str]
    """The kind's name in the editor and the printed instrument."""
    typed: ClassVar[bool] = False
    """Whether the answer is the person's own words."""
    ordered: ClassVar[bool] = False
    """Whether the answer is a number, so that one can be higher than another."""

    kind: str
    id: Id
    """The column's name in exports and results."""
    prompt: Prose = ""
    """What the participant is asked. {theme} is the scenario's theme."""
    title: Line = ""
    """Its short name in reports. Without one, the id is used."""
    optional: bool = False
    """The participant may go on without answering."""
    shown_if: Condition = Condition()
    """Ask it only after a given answer."""
    needs: Line = ""
    """On the next button while this is unanswered, in place of the usual words."""
    decline: Line = ""
    """The words by which it is declined, in place of the usual ones."""

    @property
    def caption(self) -> str:
        """The question's name in reports and lists."""
        return self.title or self.id.replace("_", " ").capitalize()

    @property
    def categories(self) -> tuple[Category, ...]:
        """The answers on offer, in order. Empty unless the kind has a fixed set."""
        return ()

    @property
    def signature(self) -> object:
        """A JSON value that is equal in two versions exactly when their answers may be pooled."""
        return self.kind

    @property
    def keys(self) -> tuple[str, ...]:
        """The names under which it stores its answer."""
        return (self.id,)

    def applies(self, item_text: str) -> bool:
        """Whether it can be asked beside an item with this text, which is empty on other forms."""
        return True

    def faults(self) -> Iterator[Fault]:
        """What keeps this question from being asked as it is written."""
        return iter(())

    @abstractmethod
    def fits(self, answers: Answers, item_text: str) -> bool:
        """Whether a stored answer is one that this question could have produced."""

    @abstractmethod
    def needed(self, words: Wording) -> str:
        """The usual words on the next button while it is unanswered."""

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        """What is still wrong with an answer that has been begun, in the participant's words."""
        return ""

    def stored(self, answers: Answers) -> dict[str, Value]:
        """An answer with no gap, as it is stored."""
        return {self.id: answers[self.id]}

    def spelt(self, value: Any, item_text: str = "") -> str:
        """A stored answer in words."""
        return next((each.label for each in self.categories if each.value == value), str(value))

    def distance(self, one: Any, other: Any) -> float:
        """How far apart two stored answers are, by which cards find disagreement."""
        return float(one != other)

    @abstractmethod
    def columns(self) -> tuple[Column, ...]:
        """Its columns in exports. The first has the question's id as its name."""

    def cells(self, answers: Answers, item_text: str) -> dict[str, Any]:
        """The values of its columns, for a question that was answered."""
        return {key: answers.get(key) for key in self.keys}

    @abstractmethod
    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        """A simulated answer. `lean`, from 0 to 1, is how far toward the last or highest answer it lies."""
