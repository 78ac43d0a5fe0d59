"""Forms, and the rules for answering any list of questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from axle_desktop.study.kinds import Questions
from axle_desktop.study.kinds.base import Answers, Question, Value, is_empty
from axle_desktop.study.terms import Id, Line, Part, Prose
from axle_desktop.study.wording import Wording


class Form(Part):
    id: Id
    """The name by which an arm's stage asks for it."""
    title: Line = ""
    """The page's heading."""
    body: Prose = ""
    """Shown above the questions."""
    questions: Questions = ()


@dataclass(frozen=True)
class Gap:
    """Something on a page that is still to be done."""

    field: str
    words: str


@dataclass(frozen=True)
class Questionnaire:
    """A list of questions as one person meets it."""

    questions: Sequence[Question]
    earlier: Answers = field(default_factory=dict)
    """The person's answers on earlier forms, on which a condition may depend."""
    item_text: str = ""

    def shown(self, answers: Answers) -> list[Question]:
        """The questions that are asked, given the answers so far. A hidden one's answer is ignored."""
        known, shown = dict(self.earlier), []
        for question in self.questions:
            if question.applies(self.item_text) and question.shown_if.met(known):
                shown.append(question)
                known[question.id] = answers.get(question.id)
        return shown

    def gap(self, answers: Answers, words: Wording, *, minimums: bool = True) -> Gap | None:
        """The first question that is neither well answered, declined nor optional."""
        for question in self.shown(answers):
            value = answers.get(question.id)
            if value is None or (is_empty(value) and question.optional):
                continue
            if is_empty(value):
                return Gap(question.id, question.needs or question.needed(words))
            if gap := question.gap(answers, words, minimums=minimums):
                return Gap(question.id, gap)
        return None

    def stored(self, answers: Answers) -> dict[str, Value]:
        """The answers as they are kept: none for a question that was hidden, declined or left empty."""
        stored: dict[str, Value] = {}
        for question in self.shown(answers):
            value = answers.get(question.id)
            if value is not None and not is_empty(value):
                stored |= question.stored(answers)
        return stored

    def misfit(self, answers: Answers) -> str | None:
        """What is wrong with stored answers, if anything, in words that quote none of them."""
        answered = [question for question in self.questions if answers.get(question.id) is not None]
        known = {key for question in answered for key in question.keys}
        if any(key not in known for key, value in answers.items() if value is not None):
            return "a question"
        unfit = (question for question in answered if not question.fits(answers, self.item_text))
        return next((f"an answer to {question.id}" for question in unfit), None)
