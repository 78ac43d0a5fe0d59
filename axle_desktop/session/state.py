"""Where a session stands, and so what its page shows, which actions it offers and what they still lack.

In an event that is still being filled in, `None` is declined, and an empty value is not answered yet.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from axle_desktop.interview import live, policy
from axle_desktop.placeholders import fill
from axle_desktop.records import cards, stages
from axle_desktop.records import events as ev
from axle_desktop.records.passages import text_fields
from axle_desktop.records.session import Session, Status
from axle_desktop.study.design import Topic
from axle_desktop.study.forms import Gap, Questionnaire
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.kinds.text import length_gap
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import Step, StepKind
from axle_desktop.text import sentences

MOST_TO_SHARE = 20
"""After a long session, the debrief asks about this many answers. The rest are never shown to anyone."""
_SUBMITS = {
    StepKind.REFLEXIVITY: ev.Reflected,
    StepKind.BACKGROUND: ev.Described,
    StepKind.DEBRIEF: ev.Debriefed,
}
_READING = (StepKind.RECEIPT, StepKind.PAGE, StepKind.VIGNETTE, StepKind.REREAD)


@dataclass(frozen=True)
class State:
    study: Study
    session: Session

    @cached_property
    def step(self) -> Step:
        return stages.current_step(self.session, self.study)

    @property
    def at(self) -> StepKind:
        return self.step.kind

    @property
    def topic(self) -> Topic:
        return self.study.scenario(self.session.start.scenario)

    @cached_property
    def items(self) -> Sequence[Item]:
        return stages.items_of(self.session, self.study)

    @property
    def item(self) -> Item:
        return self.items[len(self.session.labels)]

    @property
    def page(self) -> str:
        """The page's name, under which its draft is kept."""
        number = {StepKind.INTERVIEW: len(self.session.turns), StepKind.ITEMS: len(self.session.labels)}
        return f"{self.step.id} {number.get(self.at, 0)}"

    def worded(self, text: str) -> str:
        """A page's or a question's text, with this session's values in place of its placeholders."""
        return fill(text, items=len(self.items), theme=self.topic.theme, vignette=self.topic.vignette)

    @property
    def shows_receipt(self) -> bool:
        return self.step == stages.steps_of(self.study, self.session.start.arm)[0]

    @property
    def needs_screener(self) -> bool:
        return stages.needs_screener(self.session, self.study)

    @property
    def questionnaire(self) -> Questionnaire:
        """The study's own questions on this page."""
        design, earlier = self.study.design, self.session.answers
        if self.at is StepKind.ITEMS:
            return Questionnaire(design.labelling.questions, earlier, self.item.text)
        if self.at is StepKind.BACKGROUND:
            return Questionnaire(design.demographics, earlier)
        return Questionnaire(self.step.form.questions if self.step.form else (), earlier)

    def declining(self, question: Question) -> str:
        """The words by which a question on this page is declined, or nothing if it needs none.

        An item is declined as a whole, apart from what the person would have to write about it.
        """
        words = self.study.text
        if question.optional:
            usual = words.background.rather_not * bool(question.categories)
        else:
            usual = words.common.decline * (self.at is not StepKind.ITEMS or question.typed)
        return question.decline or usual

    @property
    def question(self) -> ev.Asked | None:
        """The interview's question that is waiting for an answer."""
        asked = self.session.all(ev.Asked)
        return asked[-1] if self.at is StepKind.INTERVIEW and len(asked) > len(self.session.turns) else None

    @property
    def waiting(self) -> bool:
        """Whether the interviewer owes a question or the narrative."""
        if self.session.status is not Status.OPEN:
            return False
        if self.at is StepKind.NARRATIVE:
            return self.session.last(ev.NarrativeDrafted) is None
        return self.at is StepKind.INTERVIEW and self.question is None

    @property
    def may_finish_interview(self) -> bool:
        return self.question is not None and policy.may_finish(self.study, self.session.turns)

    @property
    def may_leave_items(self) -> bool:
        several = self.study.design.options.several_sittings
        return self.at is StepKind.ITEMS and several and bool(self.session.labels)

    @property
    def panel_open(self) -> bool:
        """Whether the panel beside the items is open. It starts so, and stays as it was last left."""
        return sum(label.panel_toggles for label in self.session.labels) % 2 == 0

    @cached_property
    def highlight(self) -> str | None:
        """The sentence of the person's account to bring forward beside this item."""
        account = self.session.account
        wanted = self.study.design.options.live_narrative and self.at is StepKind.ITEMS
        return live.best_sentence(self.study, account, self.item.text) if wanted and account else None

    @cached_property
    def to_share(self) -> list[cards.Card]:
        """The cards that the debrief asks leave to show to others."""
        labels = cards.shareable(self.session, self.study)
        asked = random.Random(self.session.id).sample(range(len(labels)), min(len(labels), MOST_TO_SHARE))
        return [cards.card_of(self.session, labels[number], self.study) for number in sorted(asked)]

    @property
    def corrections(self) -> list[Item]:
        """The items that the person has been shown and that carry a correction."""
        showing = self.at is StepKind.ITEMS or bool(self.session.last(ev.ItemsEnded))
        labels = self.session.labels
        passed_over = {label.item for label in labels if not label.revealed}
        met = (item for item in self.items[: len(labels) + showing] if item.correction)
        return [item for item in met if not (item.content_warning and item.id in passed_over)]

    def allows(self, event: ev.Event) -> bool:
        """Whether the participant can do this here."""
        if self.session.status is not Status.OPEN:
            return False
        match event:
            case ev.Stopped():
                return True
            case ev.Read():
                return event.stage == self.step.id and self.at in _READING
            case ev.Filled():
                return event.form == self.step.id and self.at is StepKind.FORM
            case ev.Answered():
                return self.question is not None
            case ev.InterviewEnded(reason="declined"):
                return self.at in (StepKind.VIGNETTE, StepKind.INTERVIEW)
            case ev.InterviewEnded(reason="finished_early"):
                return self.may_finish_interview
            case ev.NarrativeReviewed():
                whole = (event.decision == "edited") == (event.text is not None)
                return self.at is StepKind.NARRATIVE and not self.waiting and whole
            case ev.Labelled():
                return self.at is StepKind.ITEMS and event.item == self.item.id
            case ev.SittingEnded() | ev.ItemsEnded():
                return self.may_leave_items
        return type(event) is _SUBMITS.get(self.at)

    def gap(self, event: ev.Event, *, minimums: bool = True) -> Gap | None:
        """The first thing on the page that is still to be done before `event` can be submitted."""
        words = self.study.text
        match event:
            case ev.Filled() | ev.Labelled():
                return self.questionnaire.gap(event.answers, words, minimums=minimums)
            case ev.Described(stratum=""):
                return Gap("stratum", words.background.needs_screener)
            case ev.Described():
                return self.questionnaire.gap(event.demographics, words, minimums=minimums)
            case (
                ev.Answered(text=str(text))
                | ev.NarrativeReviewed(text=str(text))
                | ev.Reflected(text=str(text))
            ):
                reflecting = isinstance(event, ev.Reflected) and minimums
                short = length_gap(text, words, self.study.design.reflexivity.fewest_words * reflecting)
                return Gap("text", short) if short else None
        return None

    def stored(self, event: ev.Event) -> ev.Event:
        """An event with no gap, as it is kept: without answers to questions that turned out to be hidden."""
        match event:
            case ev.Filled() | ev.Labelled():
                return event.with_answers(self.questionnaire.stored(event.answers))
            case ev.Described():
                return event.model_copy(
                    update={"demographics": self.questionnaire.stored(event.demographics)}
                )
        return event

    def written(self, event: ev.Event) -> list[str]:
        """All that the person has put in their own words on this page."""
        match event:
            case ev.Filled() | ev.Labelled() | ev.Described():
                answers = event.demographics if isinstance(event, ev.Described) else event.answers
                keys = (key for each in self.questionnaire.questions for key in text_fields(each))
                return [str(answers[key]) for key in keys if key in answers]
            case ev.NarrativeReviewed(text=str(edited)):  # What they told before has had its pause.
                told = "\n".join(
                    [
                        *(turn.answer or "" for turn in self.session.turns),
                        self.session.all(ev.NarrativeDrafted)[-1].text,
                    ]
                )
                return [each for each in sentences(edited) if each not in told]
        return [getattr(event, "text", None) or ""]
