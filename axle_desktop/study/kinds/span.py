"""Marked spans of a text, stored as (start, end) in Unicode code points, counted from 0."""

import random
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any, ClassVar, Literal

from axle_desktop.placeholders import fill
from axle_desktop.study.kinds.base import Answers, CellType, Column, Level, Question
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.terms import Prose, at_least
from axle_desktop.study.wording import Wording
from axle_desktop.text import word_spans

Spans = tuple[tuple[int, int], ...]


def joined(text: str, marked: Iterable[int]) -> Spans:
    """The spans that the marked words of `text` make. Neighbouring words make one."""
    words, spans, last = word_spans(text), list[tuple[int, int]](), -2
    for number in sorted(set(marked)):
        start, end = words[number]
        spans.append((spans.pop()[0] if number == last + 1 else start, end))
        last = number
    return tuple(spans)


def marked_words(text: str, spans: Iterable[tuple[int, int]]) -> set[int]:
    """The numbers, from 0, of the words of `text` that the spans touch."""
    words = list(enumerate(word_spans(text)))
    return {number for start, end in spans for number, word in words if word[0] < end and start < word[1]}


def from_cell(cell: str) -> Spans:
    """The spans in an exported cell."""
    pairs = (each.partition("-") for each in cell.split(SEPARATOR))
    return tuple((int(start), int(end)) for start, _, end in pairs)


class Span(Question):
    name: ClassVar[str] = "Marked span"

    kind: Literal["span"]
    passage: Prose = ""
    """The text to mark. On the item form, leave it empty to mark the item's own text."""
    most: int = at_least(1, 3, 50)
    """The most separate spans."""

    @property
    def signature(self) -> object:
        return [self.kind, self.passage]

    def text_to_mark(self, item_text: str) -> str:
        return self.passage or item_text

    def spans_of(self, marked: Iterable[int], item_text: str) -> Spans:
        """The answer that marking these words makes. They are numbered from 0."""
        return joined(self.text_to_mark(item_text), marked)

    def applies(self, item_text: str) -> bool:
        return bool(self.text_to_mark(item_text))

    def fits(self, answers: Answers, item_text: str) -> bool:
        spans = answers[self.id]
        if not (spans and isinstance(spans, tuple) and isinstance(spans[0], tuple)):
            return False
        ends = [-1, *chain(*spans), len(self.text_to_mark(item_text)) + 1]
        return all(one < other for one, other in pairwise(ends))

    def needed(self, words: Wording) -> str:
        return words.questions.needs_mark

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> str:
        return fill(words.questions.too_many_marks, count=self.most) * (len(answers[self.id]) > self.most)

    def spelt(self, value: Any, item_text: str = "") -> str:
        return " … ".join(self.text_to_mark(item_text)[start:end] for start, end in value)

    def distance(self, one: Any, other: Any) -> float:
        first, second = ({at for span in spans for at in range(*span)} for spans in (one, other))
        return len(first ^ second) / len(first | second)

    def columns(self) -> tuple[Column, ...]:
        meaning = f"{self.caption}: each span as start-end, in code points from 0, separated by semicolons."
        share = f"{self.caption}, share of words marked"
        return (
            Column(self.id, CellType.TEXT, meaning, self.caption, Level.SPAN),
            Column(f"{self.id}_text", CellType.TEXT, f"The words that are marked in {self.id}."),
            Column(f"{self.id}_share", CellType.NUMBER, f"{share}.", share, Level.INTERVAL),
        )

    def cells(self, answers: Answers, item_text: str) -> dict[str, Any]:
        spans, text = answers[self.id], self.text_to_mark(item_text)
        return {
            self.id: SEPARATOR.join(f"{start}-{end}" for start, end in spans),
            f"{self.id}_text": self.spelt(spans, item_text),
            f"{self.id}_share": len(marked_words(text, spans)) / len(word_spans(text)),
        }

    def make_up(self, rng: random.Random, lean: float, item_text: str) -> dict[str, Any]:
        text = self.text_to_mark(item_text)
        count = len(word_spans(text))
        first = min(int(lean * count), count - 1)
        return {self.id: joined(text, range(first, min(first + rng.randint(2, 6), count)))}
