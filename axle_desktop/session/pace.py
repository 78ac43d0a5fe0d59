"""How far a session has come, and about how long is left."""

from statistics import median

from axle_desktop.records import stages
from axle_desktop.session.state import State
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.stages import Step, StepKind

_PAGE, _CHOICE, _WORD, _ANSWER = 30, 8, 2.5, 150
"""Seconds for reading a page, making a choice, writing a word and answering in the interview."""
_LONGER = {StepKind.VIGNETTE: 60, StepKind.NARRATIVE: 120, StepKind.REFLEXIVITY: 240, StepKind.DEBRIEF: 90}


def _asking(questions: tuple[Question, ...]) -> float:
    return sum(_CHOICE + _WORD * max(getattr(each, "fewest_words", 0), 8) * each.typed for each in questions)


def _step(state: State, step: Step) -> tuple[float, float]:
    """A step's usual seconds, and the share of it that is still to do."""
    study, session = state.study, state.session
    left = float(not stages.is_finished(step, session, study))
    if step.kind is StepKind.ITEMS:
        each = _PAGE / 2 + _asking(study.design.labelling.questions)
        return each * len(state.items), left * (1 - len(session.labels) / max(len(state.items), 1))
    if step.kind is StepKind.INTERVIEW:
        return _ANSWER * study.interview.answers, left * (1 - len(session.turns) / study.interview.answers)
    if step.kind is StepKind.NARRATIVE and not stages.is_finished(
        Step.of(StepKind.INTERVIEW), session, study
    ):
        left = 1
    usual = 0 if step.kind is StepKind.REREAD else _LONGER.get(step.kind, _PAGE)
    return usual + _asking(step.form.questions if step.form else ()), left


def progress(state: State) -> tuple[float, int]:
    """The share that is done, and the minutes left: at the person's own pace after a few items."""
    steps = {step.id: _step(state, step) for step in stages.steps_of(state.study, state.session.start.arm)}
    left = {name: usual * share for name, (usual, share) in steps.items()}
    done = 1 - sum(left.values()) / sum(usual for usual, _ in steps.values())
    if left.get(StepKind.ITEMS) and len(recent := state.session.labels[-10:]) >= 3:
        left[StepKind.ITEMS] = median(each.seconds for each in recent) * (
            len(state.items) - len(state.session.labels)
        )
    return done, max(round(sum(left.values()) / 60), 1)
