"""Which of the participant's pages shows the part of a study that is being edited."""

from dataclasses import dataclass, replace

from axle_desktop.study.checks.questions import DEMOGRAPHICS, ITEM_FORM
from axle_desktop.study.design import Arm
from axle_desktop.study.kinds.base import Condition, Question
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import FormStage, ItemsStage, StepKind
from axle_desktop.study.terms import Place
from axle_desktop.workflows import previewing

_STEP_OF = {
    "items": StepKind.ITEMS,
    "labelling": StepKind.ITEMS,
    "demographics": StepKind.BACKGROUND,
    "strata": StepKind.BACKGROUND,
    "screener": StepKind.BACKGROUND,
    "opening_question": StepKind.INTERVIEW,
}


@dataclass(frozen=True)
class Spot:
    """One of the participant's pages. Whatever the study lacks is taken to be its first."""

    arm: str = ""
    scenario: str = ""
    step: str = ""
    language: str = ""
    item: str = ""
    question: str = ""
    """The question to bring into view."""


def follow(study: Study, place: Place, spot: Spot) -> tuple[Study, Spot]:
    """The page that shows `place`, as near to `spot` as can be, and the study to draw it from.

    That is a copy in which the question at `place` is asked whatever its condition, and in which an arm
    has the form at `place` even if none has it yet.
    """
    design, stage = study.design, None
    spot = replace(spot, question="") if place else spot
    match place:
        case ("design", "arms", int(arm), *rest) if arm < len(design.arms):
            stages, forms = design.arms[arm].stages, {form.id: form for form in design.forms}
            own = stages[int(rest[1]) :][:1] if len(rest) > 1 else ()
            steps = [step.id for each in own for step in each.steps(forms)]
            shown = {step.id for step in previewing.steps(study, design.arms[arm].id)} - {StepKind.REREAD}
            step = next((each for each in steps if each in shown), spot.step)
            return study, replace(spot, arm=design.arms[arm].id, step=step)
        case ("design", "forms", int(index), *_) if index < len(design.forms):
            stage = FormStage(kind="form", form=design.forms[index].id)
            spot = replace(spot, step=stage.form)
        case ("design", "scenarios", int(index), *_) if index < len(design.scenarios):
            spot = replace(spot, scenario=design.scenarios[index].id, item="")
        case ("languages", int(index), *_) if 0 <= index < len(study.languages):
            return study, replace(spot, language=study.languages[index].id)
        case ("items", int(index), *_) if index < len(study.items):
            item = study.items[index]
            spot = replace(spot, scenario=item.scenario or spot.scenario, item=item.id)
    for key in (key for key in (*place[:2], *place[-1:]) if isinstance(key, str) and not stage):
        if step := _STEP_OF.get(key, key if key in {*StepKind} and key != place[0] else ""):
            spot = replace(spot, step=step)
            break
    study, question = _asked_always(study, place)
    arms = sorted(study.design.arms, key=lambda each: each.id != spot.arm)
    having = [arm for arm in arms if any(each.id == spot.step for each in previewing.steps(study, arm.id))]
    missing = stage or (ItemsStage(kind="items") if spot.step == StepKind.ITEMS else None)
    if place and arms and not having and missing:
        having = [arms[0].model_copy(update={"stages": (*arms[0].stages, missing)})]
        study = _with_arm(study, having[0])
    return study, replace(spot, arm=having[0].id if having and place else spot.arm, question=question)


def _with_arm(study: Study, arm: Arm) -> Study:
    arms = tuple(arm if each.id == arm.id else each for each in study.design.arms)
    return study.model_copy(update={"design": study.design.model_copy(update={"arms": arms})})


def _asked_always(study: Study, place: Place) -> tuple[Study, str]:
    """The study without the condition of the question at `place`, and that question's id, if there is one."""
    lists = [
        ITEM_FORM,
        DEMOGRAPHICS,
        *(("design", "forms", n, "questions") for n in range(len(study.design.forms))),
    ]
    found: list[str] = []

    def freed(part: object, path: Place) -> object:
        if isinstance(part, Question):
            found.append(part.id)
            return part.model_copy(update={"shown_if": Condition()})
        if isinstance(part, tuple):
            return tuple(freed(each, path[1:]) if (at,) == path[:1] else each for at, each in enumerate(part))
        return part.model_copy(update={path[0]: freed(getattr(part, str(path[0])), path[1:])})  # type: ignore[attr-defined]

    copy = freed(study, place) if any(place[: len(each)] == each for each in lists) else study
    assert isinstance(copy, Study)
    return copy, "".join(found)
