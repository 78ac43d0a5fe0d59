"""A quick first verdict on each English sentence, for choosing the next question. It leaves no words out."""

from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Lane
from axle_desktop.study.schema import Study

_TELLS, _DECLINES = 0.6, 0.8
"""How likely the model must find that a sentence only tells something, and that it declines."""


class Screen(Checker):
    def __init__(self, study: Study) -> None:
        super().__init__(study, Lane.SCREEN)

    def passes(self, sentence: str, complete: Complete) -> bool:
        """Whether it needs no closer hearing."""
        return self.finds("story", sentence, complete, _TELLS)

    def finds_a_refusal(self, sentence: str, complete: Complete) -> bool:
        """Even after a story, as in “I was in care, but that's private”, and in a sentence of any length."""
        return self.finds("refusal", sentence, complete, _DECLINES)
