"""A stand-in session at any step of a study, with dots where a participant's own words would be."""

import random
from dataclasses import dataclass

from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.records.receipt import from_bytes
from axle_desktop.records.session import Session
from axle_desktop.session import dealing
from axle_desktop.session.comparisons import Comparison, View
from axle_desktop.session.state import State
from axle_desktop.study.checks import questions
from axle_desktop.study.forms import Questionnaire
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.languages import translating
from axle_desktop.study.problems import errors
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import Step, StepKind
from axle_desktop.study.terms import Move

_DOTS = "… … …"
_MOST_LABELS = 20


def steps(study: Study, arm_id: str) -> list[Step]:
    """The pages that someone in this arm can meet, from consent to the debrief."""
    design, arm = study.design, study.design.arm(arm_id)
    unused = {
        StepKind.REREAD: not (
            design.options.several_sittings and any(each.gives_account for each in arm.stages)
        ),
        StepKind.VIGNETTE: not any(study.scenario(name).vignette for name in study.scenario_ids),
        StepKind.BACKGROUND: not (design.strata or design.demographics),
    }
    return [Step.of(StepKind.CONSENT), *(step for step in design.steps(arm) if not unused.get(step.kind))]


@dataclass(frozen=True)
class _Preview(State):
    """A state that stands at a chosen step, and asks every question that depends on an earlier page."""

    chosen: Step

    @property
    def step(self) -> Step:
        return self.chosen

    @property
    def questionnaire(self) -> Questionnaire:
        own = super().questionnaire
        conditions = (question.shown_if for question in own.questions)
        here = {question.id for question in own.questions}
        met = {each.question: each.answers for each in conditions if each.question not in here}
        return Questionnaire(own.questions, met, own.item_text)


def state_at(study: Study, arm_id: str, scenario_id: str, step: Step, item_id: str = "") -> State:
    """On the items' page it shows the item `item_id`, or else the first."""
    order = steps(study, arm_id)
    before = {each.kind for each in order[: order.index(step)]}
    items = _items(study, arm_id, scenario_id, item_id)
    if not items and step.kind in (StepKind.ITEMS, StepKind.REFLEXIVITY):
        raise BadInput("This page shows an item. Add one to see it.")
    start = ev.Started(
        receipt=from_bytes(bytes(12)),
        study_version="",
        app_version="",
        site="",
        scenario=scenario_id,
        arm=arm_id,
        items=tuple(item.id for item in items),
    )
    events: list[ev.Event] = [start]
    if step.kind is StepKind.INTERVIEW or StepKind.INTERVIEW in before:
        events.append(
            ev.Asked(text=study.scenario(scenario_id).opening_question, move=Move.OPEN, source="fixed")
        )
    if StepKind.INTERVIEW in before:
        sentences = (ev.Sentence(text=_DOTS, answer=0, source="verbatim"),)
        events += [ev.Answered(text=_DOTS), ev.NarrativeDrafted(sentences=sentences)]
        events.append(ev.NarrativeReviewed(decision="accepted"))
    for form in filter(None, (each.form for each in order[: order.index(step)])):
        events.append(ev.Filled(form=form.id).with_answers({q.id: _DOTS for q in form.questions if q.typed}))
    if StepKind.ITEMS in before and not errors(questions.problems(study)):
        events += [_label(study, item) for item in items[:_MOST_LABELS]]
    return _Preview(study, Session(tuple(events)), step)


def _items(study: Study, arm_id: str, scenario_id: str, first: str) -> list[Item]:
    settings = study.design.labelling
    enough = len(study.attention_checks(scenario_id)) >= settings.attention_checks
    dealt = dealing.deal(study, scenario_id, arm_id, (), random.Random(0)) if enough else ()
    items = [study.item(name) for name in dealt] or list(study.pool(scenario_id))
    wanted = [item for item in study.items if item.id == first][:1]
    return [*wanted, *(item for item in items if item not in wanted)][: max(len(items), 1)]


def _answer(question: Question, item: Item, lean: float) -> object:
    return _DOTS if question.typed else question.make_up(random.Random(0), lean, item.text)[question.id]


def _label(study: Study, item: Item) -> ev.Labelled:
    asked = (question for question in study.design.labelling.questions if question.applies(item.text))
    return ev.Labelled(item=item.id).with_answers({each.id: _answer(each, item, 0) for each in asked})


def comparisons(state: State) -> list[Comparison]:
    """One comparison, between the first and the last answer to the question that reflexivity compares."""
    design, item = state.study.design, state.items[0]
    question = design.item_questions().get(design.reflexivity.compare)
    if question is None or not question.applies(item.text) or any(question.faults()):
        return []
    reason = _DOTS * bool(design.reflexivity.reasons)
    own, other = (View(question.spelt(_answer(question, item, lean), item.text), reason) for lean in (0, 1))
    return [Comparison(item, own, (other,))]


def in_language(study: Study, code: str) -> Study:
    """Where a translation is missing, the source stands."""
    return translating.in_language(study, code)
