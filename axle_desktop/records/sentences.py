"""A narrative's sentences, and how they fall into paragraphs."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, Self

from axle_desktop import text
from axle_desktop.records.base import Record

PARAGRAPH_WORDS = (35, 130)
"""A new answer begins a paragraph once the last has the first many words; any sentence, past the second."""


class Sentence(Record):
    text: str
    answer: int | None = None
    """The answer that it rests on, counted from 0. Unknown only in imported sessions."""
    source: Literal["model", "verbatim"]
    paragraph: int = 0
    question: str = ""
    """The question that is shown before it, because it can't be understood alone."""
    unedited: str = ""
    """The person's own sentence, if the model changed it. They can have it back."""
    unedited_question: str = ""
    """The question that their own sentence needs before it, if the model's took words from that."""

    @property
    def shown(self) -> str:
        return f"[{self.question}] {self.text}" if self.question else self.text

    @property
    def is_edited(self) -> bool:
        return self.unedited not in ("", self.text)

    @property
    def undone(self) -> Self:
        own = {
            "text": self.unedited,
            "source": "verbatim",
            "question": self.question or self.unedited_question,
        }
        return self.model_copy(update=own) if self.is_edited else self

    @property
    def changes(self) -> list[tuple[int, int]]:
        """Where the model's words and marks stand in `shown`."""
        lead = len(self.shown) - len(self.text)
        spans = text.changed_spans(self.unedited, self.text) if self.is_edited else []
        return [(lead + start, lead + end) for start, end in spans]


class LeftOut(Record):
    """A sentence taken as an aside to the interviewer, such as a refusal. The person can put it back."""

    text: str
    answer: int
    before: int
    """How many of the narrative's sentences come before its place."""


def laid_out(sentences: Iterable[Sentence]) -> tuple[Sentence, ...]:
    """In paragraphs. A question that any sentence of an answer needs stands before them all."""
    placed: list[Sentence] = []
    paragraph = length = 0
    under_a_question = False
    for _, [*own] in groupby(sentences, lambda sentence: sentence.answer):
        question = next((each.question for each in own if each.question), "")
        # Run on under an earlier question, an answer would seem to reply to that.
        most = 1 if question or under_a_question else PARAGRAPH_WORDS[0]
        under_a_question = bool(question)
        for sentence in own:
            if length >= most:
                paragraph, length = paragraph + 1, 0
            placed.append(sentence.model_copy(update={"paragraph": paragraph, "question": question}))
            length += text.count_words(sentence.unedited or sentence.text)
            question, most = "", PARAGRAPH_WORDS[1]
    return tuple(placed)
