"""What one version of a study asks and derives: its own columns, and their values for one person."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from statistics import fmean
from typing import Any

from axle_desktop import text
from axle_desktop.study.kinds.base import Answers, CellType, Column, Level, Question, includes
from axle_desktop.study.plan import Change, Derived, Indicator, Plan, Score
from axle_desktop.study.schema import Study


class Origin(Enum):
    """Where a column's values come from."""

    ANSWER = auto()
    OPTION = auto()
    """Whether one of several choices was chosen."""
    COUNT = auto()
    """How much was written or marked."""
    DERIVED = auto()
    TIME = auto()


@dataclass(frozen=True)
class Source:
    """One of a version's own columns, with what it is made from."""

    column: Column
    per_item: bool
    origin: Origin
    signature: object
    """Equal in two versions exactly when the column's values may be pooled."""
    question: Question | None = None
    derived: Derived | None = None


class Instrument:
    def __init__(self, study: Study, latest: Plan) -> None:
        """A column that only the `latest` plan derives is derived here too, where the questions allow."""
        design = study.design
        self.study = study
        self.questions = {True: design.item_questions(), False: design.form_questions()}
        self.typed = [question for question in design.labelling.questions if question.typed]
        self.function_words = frozenset(text.tokens(" ".join(study.interview.common_words)))
        self.sources = {source.column.name: source for source in self._asked()}
        own = {each.id for each in design.plan.derived}
        for derived in (*design.plan.derived, *(each for each in latest.derived if each.id not in own)):
            if derived.id not in self.sources and (source := self._derived(derived)):
                self.sources[derived.id] = source
        self._derivations = [each for each in self.sources.values() if each.derived]
        self.points = {
            f"{question.id}_points": question
            for question in design.labelling.questions
            if question.ordered and question.categories and f"{question.id}_points" not in self.sources
        }
        """By column, the item form's scales, whose number of points is given for each session."""

    def _asked(self) -> Iterator[Source]:
        for per_item, questions in self.questions.items():
            for question in questions.values():
                for column in question.columns():
                    part = Origin.OPTION if column.level is Level.BINARY else Origin.COUNT
                    origin = Origin.ANSWER if column.name == question.id else part
                    yield Source(column, per_item, origin, question.signature, question)

    def _derived(self, derived: Derived) -> Source | None:
        """`None` if this version lacks what it is made from."""
        names = _inputs(derived)
        inputs = [self.sources[name] for name in names if name in self.sources]
        if not names or len(inputs) < len(names) or len({each.per_item for each in inputs}) > 1:
            return None
        per_item, question = inputs[0].per_item, inputs[0].question
        level, held = Level.INTERVAL, CellType.NUMBER
        match derived:
            case Indicator():
                level, held = Level.BINARY, CellType.INTEGER if per_item else CellType.BOOLEAN
                meaning = f"Whether {derived.question} is {' or '.join(derived.answers)}."
                rule = sorted(derived.answers)
            case Score() if all(each.column.level is Level.ORDINAL for each in inputs):
                turned = f", with {', '.join(derived.reversed)} reversed" if derived.reversed else ""
                meaning, rule = f"The mean of {', '.join(names)}{turned}.", sorted(derived.reversed)
            case Change() if all(each.column.level in (Level.ORDINAL, Level.INTERVAL) for each in inputs):
                meaning, rule = f"{derived.after} less {derived.before}.", []
            case _:
                return None
        column = Column(derived.id, held, f"{derived.caption}. {meaning}", derived.caption, level)
        signature = [names, [each.signature for each in inputs], rule]
        return Source(column, per_item, Origin.DERIVED, signature, question, derived)

    def columns(self, *, per_item: bool) -> list[Column]:
        """This version's own columns in the annotations table, or else in the sessions table."""
        points = (
            Column(name, CellType.INTEGER, f"Points on the {question.id} scale of the session's version.")
            for name, question in self.points.items()
            if not per_item
        )
        return [*(each.column for each in self.sources.values() if each.per_item == per_item), *points]

    def cells(self, answers: Answers, item_text: str = "", *, per_item: bool) -> dict[str, Any]:
        """The values of those columns. A question that wasn't answered has none."""
        cells: dict[str, Any] = {} if per_item else {n: len(q.categories) for n, q in self.points.items()}
        for name, question in self.questions[per_item].items():
            if name in answers:
                cells |= question.cells(answers, item_text)
        for source in self._derivations:
            if source.per_item == per_item:
                cells[source.column.name] = _value(source, answers, cells)
        return cells


def _inputs(derived: Derived | None) -> list[str]:
    match derived:
        case Indicator():
            return [derived.question]
        case Score():
            return sorted(derived.questions)
        case Change():
            return [derived.before, derived.after]
    return []


def turned(value: Any, question: Question) -> Any:
    """An answer to a scale, or a column of them, counted from the other end."""
    return int(question.categories[0].value) + int(question.categories[-1].value) - value


def _value(source: Source, answers: Answers, cells: Mapping[str, Any]) -> float | None:
    match source.derived:
        case Indicator(question=name, answers=wanted) if name in answers:
            return int(includes(answers[name], wanted))
        case Score(questions=names, reversed=backward) if source.question:
            given = [
                turned(cells[name], source.question) if name in backward else cells[name]
                for name in names
                if name in cells
            ]
            return fmean(given) if 2 * len(given) >= len(names) else None
        case Change(before=before, after=after) if None not in (cells.get(before), cells.get(after)):
            return float(cells[after] - cells[before])
    return None
