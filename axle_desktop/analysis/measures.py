"""What can be analysed: each column with a level of measurement, and the versions that it pools."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from axle_desktop.analysis.instrument import Instrument, Origin, Source
from axle_desktop.study.kinds.base import Category, Level, Question
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.plan import TIMES, Derived, Indicator, Plan
from axle_desktop.study.versions import short

NUMERIC = (Level.ORDINAL, Level.BINARY, Level.INTERVAL)
_NO_YES = (Category(0, "No"), Category(1, "Yes"))


@dataclass(frozen=True)
class Measure:
    column: str
    """Its name in exports."""
    title: str
    level: Level
    per_item: bool
    origin: Origin
    suffix: str = ""
    """Marks the answers to a question that an amendment changed, which are analysed apart."""
    versions: frozenset[str] = frozenset()
    """The study versions whose answers it pools; empty for all."""
    question: Question | None = None
    derived: Derived | None = None
    renamed: str = ""
    """The beginning of its keys, where the plan gives one."""
    counted: Category | None = None
    """Of a choice between two options, the one whose share is analysed."""

    @property
    def name(self) -> str:
        """Its column in `Tables.labels` or `Tables.people`."""
        return self.column + self.suffix

    @property
    def key(self) -> str:
        """The beginning of its keys in `results.json`."""
        return (self.renamed or f"arms.{self.column}") + self.suffix

    @property
    def numeric(self) -> bool:
        """Whether it has a mean."""
        return self.level in NUMERIC

    @property
    def categories(self) -> tuple[Category, ...]:
        """The values that it can take, in order, if they are a fixed set."""
        if self.counted and self.question:
            return tuple(Category(int(each == self.counted), each.label) for each in self.question.categories)
        if self.level is Level.BINARY:
            return _NO_YES
        return self.question.categories if self.question and self.origin is Origin.ANSWER else ()

    @property
    def counts_words(self) -> bool:
        """Whether it is the length of a text answer."""
        return self.origin is Origin.COUNT and bool(self.question and self.question.typed)

    def chosen(self, rows: pd.DataFrame) -> np.ndarray:
        """For rows that have an answer, a 0-or-1 column for each category."""
        codes, answers = pd.factorize(rows[self.name])
        held = [each.split(SEPARATOR) if self.level is Level.SET else [each] for each in answers]
        table = [[category.value in each for category in self.categories] for each in held]
        return np.array(table, float).reshape(len(held), len(self.categories))[codes]

    def values(self, table: pd.DataFrame, versions: pd.Series) -> pd.Series:
        """Its value in each row of an exported table, whose rows have these study versions."""
        values = table[self.column]
        if self.versions:
            values = values.where(versions.isin(self.versions))
        if self.counted:
            return (values == self.counted.value).astype(float).where(values.notna())
        if isinstance(self.derived, Indicator):
            return (
                values.replace({"True": 1, "False": 0})
                .astype(float)
                .where(table[self.derived.question].notna())
            )
        return values.astype(float) if self.numeric else values


def measures(instruments: Mapping[str, Instrument], plan: Plan) -> tuple[Measure, ...]:
    """`instruments` are by version, the most used first. That one's questions keep their plain names."""
    variants: dict[str, dict[str, tuple[Source, list[str]]]] = {}
    for version, instrument in instruments.items():
        for name, source in instrument.sources.items():
            signature = json.dumps([source.per_item, source.signature])
            variants.setdefault(name, {}).setdefault(signature, (source, []))[1].append(version)
    found = [
        _measure(source, versions, plan, apart=place > 0)
        for each in variants.values()
        for place, (source, versions) in enumerate(each.values())
        if source.column.level
    ]
    return (*found, *_built_in(instruments))


def _measure(source: Source, versions: list[str], plan: Plan, *, apart: bool) -> Measure:
    column, question, title = source.column, source.question, source.column.title
    assert column.level and question
    two = column.level is Level.NOMINAL and len(question.categories) == 2
    counted = question.categories[0] if two else None
    renamed = plan.result_names.get(question.id, "")
    if renamed and source.origin is not Origin.ANSWER:
        renamed += f".{column.name}"
    title += f": {counted.label}" if counted else ""
    return Measure(
        column.name,
        title + f" (version {short(versions[0])})" * apart,
        Level.BINARY if two else column.level,
        source.per_item,
        source.origin,
        f"~{short(versions[0])}" * apart,
        frozenset(versions),
        question,
        source.derived,
        renamed,
        counted,
    )


def _built_in(instruments: Mapping[str, Instrument]) -> Iterator[Measure]:
    items = [item for each in instruments.values() for item in each.study.items]
    if any(item.expected and not item.attention_check for item in items):
        yield Measure("as_expected", "Answered as expected", Level.BINARY, True, Origin.DERIVED)
    if any(each.questions[True] for each in instruments.values()):
        yield Measure("item_seconds", "Seconds per item", Level.INTERVAL, True, Origin.TIME)
        yield Measure("annotation_seconds", TIMES["annotation_seconds"], Level.INTERVAL, False, Origin.TIME)
    yield Measure("session_minutes", TIMES["session_minutes"], Level.INTERVAL, False, Origin.TIME)
