"""A made-up participant, who can take any step of any study."""

import random
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from axle_desktop.records import events as ev
from axle_desktop.session.state import State
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Question, includes
from axle_desktop.study.kinds.text import made_up_words
from axle_desktop.study.stages import StepKind
from axle_desktop.text import count_words

_SECONDS_A_WORD = 1.5
_SKIPS_OPTIONAL = 0.25
_HEEDS_CHECK = 0.95


class MadeUpPerson:
    """Answers lean by person and by item, as real ones do, but never by arm: any difference is chance."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._leanings: dict[str, float] = {}

    def action(self, state: State) -> ev.Event:
        """What they do on this page, and how long it takes them."""
        event = self._event(state)
        given = event.answers.values() if isinstance(event, ev.Answering) else [getattr(event, "text", "")]
        words = sum(count_words(each) for each in given if isinstance(each, str))
        seconds = (15 + words * _SECONDS_A_WORD) * self._rng.uniform(0.7, 1.6)
        return event.model_copy(update={"seconds": round(seconds, 1)})

    def _event(self, state: State) -> ev.Event:
        rng, design = self._rng, state.study.design
        match state.at:
            case StepKind.FORM:
                return ev.Filled(form=state.step.id).with_answers(self._answers(state))
            case StepKind.INTERVIEW:
                return ev.Answered(text=made_up_words(rng, rng.randint(20, 60)))
            case StepKind.NARRATIVE:
                return ev.NarrativeReviewed(decision="accepted")
            case StepKind.ITEMS:
                label = ev.Labelled(item=state.item.id, highlighted=state.highlight)
                return label.with_answers(self._answers(state, state.item))
            case StepKind.REFLEXIVITY:
                return ev.Reflected(
                    text=made_up_words(rng, design.reflexivity.fewest_words + rng.randint(5, 30))
                )
            case StepKind.BACKGROUND:
                stratum = rng.choice(design.strata).id if state.needs_screener else None
                return ev.Described(stratum=stratum, demographics=self._answers(state))
            case StepKind.DEBRIEF:
                return ev.Debriefed(shared_items=tuple(card.item for card in state.to_share), quotable=True)
        return ev.Read(stage=state.step.id)

    def _answers(self, state: State, item: Item | None = None) -> dict[str, Any]:
        questionnaire, answers = state.questionnaire, dict[str, Any]()
        expected = item.expected_answers if item and item.attention_check else {}
        for place, question in enumerate(questionnaire.questions):
            skipped = question.optional and self._rng.random() < _SKIPS_OPTIONAL
            if question.id in expected and self._rng.random() < _HEEDS_CHECK:
                answers |= self._as_told(question, expected[question.id], questionnaire.item_text)
            elif question.applies(questionnaire.item_text) and not skipped:
                lean = self._lean(question, [item.text, item.id, place] if item else [])
                answers |= question.make_up(self._rng, lean, questionnaire.item_text)
        return answers

    def _as_told(self, question: Question, wanted: str, item_text: str) -> dict[str, Any]:
        tries = (question.make_up(self._rng, self._rng.random(), item_text) for _ in range(10_000))
        return next((each for each in tries if includes(each[question.id], [wanted])), {})

    def _lean(self, question: Question, item: Sequence[object]) -> float:
        own = self._leanings.setdefault(question.id, self._rng.gauss(0, 0.5))
        items = random.Random(repr(item)).gauss(0, 0.6) if item else 0
        return NormalDist().cdf(own + items + self._rng.gauss(0, 0.6))
