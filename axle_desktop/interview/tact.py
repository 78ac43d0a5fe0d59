"""Whether a question says back a slur or an insult, which a model readily takes from an answer."""

from axle_desktop import text
from axle_desktop.interview.checks import common_words
from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Lane
from axle_desktop.study.schema import Study

_STANDARD = 0.2
"""How likely the model must find that the words are standard ones. It doubts those that tell of abuse."""


class Tact(Checker):
    def __init__(self, study: Study) -> None:
        super().__init__(study, Lane.TACT)
        self._common = common_words(study)

    def allows(self, words: str, complete: Complete) -> bool:
        """`words` are what the model wrote of a question. If it can't tell, `never_say` stands alone."""
        if self._common.issuperset(text.folded(words)):
            return True
        return self.clears("standard", words.strip(f" {text.QUESTION_MARKS}"), complete, _STANDARD)
