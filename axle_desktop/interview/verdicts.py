"""Asking the model for a verdict on a text, and finding out first whether its verdicts are worth having."""

from axle_desktop.llm.model import Complete, Lane, Request
from axle_desktop.study.interview import TEST_EXAMPLES, VERDICTS, dialogue, exchanges
from axle_desktop.study.schema import Study


class Checker:
    """One of the study's prompts that ask for a verdict. Each has the lane of its name."""

    def __init__(self, study: Study, lane: Lane, least: float = 0.5) -> None:
        """In its tests, the first verdict counts as given if it is at `least` so likely."""
        messages = tuple(dialogue(study.prompts[lane.value]))
        self._lane, self._verdicts, self._least = lane, VERDICTS[lane.value], least
        self._fixed, kept_back = messages[: -2 * TEST_EXAMPLES], messages[-2 * TEST_EXAMPLES :]
        self._tests = exchanges(kept_back)

    def reading(self, message: str = "") -> Request:
        """Has the model read the beginning of a message, so that the verdict on the whole comes sooner."""
        return Request(self._lane, self._fixed, message)

    def request(self, message: str) -> Request:
        return Request(self._lane, self._fixed, message, self._verdicts)

    def chances(self, message: str, complete: Complete) -> dict[str, float]:
        """How likely the model finds each verdict. Empty if the message is too long for it."""
        return dict(zip(self._verdicts, complete(self.request(message)).chances, strict=False))

    def finds(self, verdict: str, message: str, complete: Complete, least: float) -> bool:
        """Whether the model is able, and finds the verdict at `least` so likely."""
        return self.is_able(complete) and self.chances(message, complete).get(verdict, 0) >= least

    def clears(self, verdict: str, message: str, complete: Complete, least: float) -> bool:
        """As `finds`, but a model that isn't able objects to nothing."""
        return not self.is_able(complete) or self.chances(message, complete).get(verdict, 0) >= least

    def is_able(self, complete: Complete) -> bool:
        """Whether the model gets right each example that it wasn't shown. A small one guesses."""
        return all(
            self.chances(case, complete).get(right, 0) > (self._least if right == self._verdicts[0] else 0.5)
            for case, right in self._tests
        )
