"""Where a session stands among its arm's steps, and which items it was dealt."""

from collections.abc import Sequence

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.study.forms import Questionnaire
from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import Step, StepKind


def steps_of(study: Study, arm: str) -> tuple[Step, ...]:
    return study.design.steps(study.design.arm(arm))


def items_of(session: Session, study: Study) -> Sequence[Item]:
    """The person's items, attention checks included, in the order in which they are shown."""
    start = session.start
    if not start.items:
        return study.pool(start.scenario)
    return [study.item(name) for name in start.items]


def current_step(session: Session, study: Study) -> Step:
    """The first step that the participant hasn't finished. For a stopped session, where they stopped."""
    if session.last(ev.Debriefed):
        return Step.of(StepKind.DONE)
    return next(step for step in steps_of(study, session.start.arm) if not is_finished(step, session, study))


def is_finished(step: Step, session: Session, study: Study) -> bool:
    """Whether the step is done, or has nothing to show this person."""
    read = [event.stage for event in session.all(ev.Read)]
    interview = session.last(ev.InterviewEnded)
    match step.kind:
        case StepKind.RECEIPT | StepKind.PAGE:
            return step.id in read
        case StepKind.FORM:
            filled = any(event.form == step.id for event in session.all(ev.Filled))
            questions = step.form.questions if step.form else ()
            return filled or not Questionnaire(questions, session.answers).shown({})
        case StepKind.VIGNETTE:
            return step.id in read or bool(interview) or not study.scenario(session.start.scenario).vignette
        case StepKind.INTERVIEW:
            return interview is not None
        case StepKind.NARRATIVE:
            draft = session.last(ev.NarrativeDrafted)
            told = any(turn.answer for turn in session.turns) and (
                draft is None or draft.text or draft.left_out
            )
            return not told or bool(session.last(ev.NarrativeReviewed))
        case StepKind.REREAD:
            left = not is_finished(Step.of(StepKind.ITEMS), session, study)
            return not (left and session.account) or read.count(step.id) >= len(session.all(ev.SittingBegan))
        case StepKind.ITEMS:
            dealt = len(session.start.items or study.pool(session.start.scenario))
            return len(session.labels) >= dealt or bool(session.last(ev.ItemsEnded))
        case StepKind.REFLEXIVITY:
            return bool(session.last(ev.Reflected))
        case StepKind.BACKGROUND:
            asked = Questionnaire(study.design.demographics, session.answers).shown({})
            return not (needs_screener(session, study) or asked) or bool(session.last(ev.Described))
    return False


def needs_screener(session: Session, study: Study) -> bool:
    return session.start.stratum is None and bool(study.design.strata)


def tombstone_of(session: Session, study: Study) -> Tombstone:
    start = session.start
    return Tombstone(
        session=session.id,
        arm=start.arm,
        scenario=start.scenario,
        stage=current_step(session, study).id,
        practice=start.practice,
    )


def fuller(study: Study, *tombstones: Tombstone) -> Tombstone:
    """Of several for one session, the one that got furthest. The order in which they come doesn't matter."""
    design = study.design
    orders = {arm.id: [*(step.id for step in design.steps(arm)), StepKind.DONE] for arm in design.arms}

    def progress(tombstone: Tombstone) -> tuple[bool, int, str]:
        order = orders.get(tombstone.arm or "", [])
        reached = order.index(tombstone.stage) if tombstone.stage and tombstone.stage in order else -1
        return tombstone.arm is not None, reached, tombstone.model_dump_json()

    return max(tombstones, key=progress)
