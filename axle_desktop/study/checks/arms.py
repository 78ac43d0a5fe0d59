"""Checks of a study's arms and their stages."""

from collections.abc import Iterable, Iterator, Sequence

from axle_desktop.placeholders import PLACEHOLDER
from axle_desktop.study import names
from axle_desktop.study.design import Arm, Design
from axle_desktop.study.problems import Problem, error, excerpt, repeats, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import FormStage, ItemsStage, PageStage, ReflexivityStage, StepKind
from axle_desktop.study.terms import Part, Place

PAGE_PLACEHOLDERS = ("items", "theme", "vignette")


def problems(study: Study) -> Iterator[Problem]:
    design = study.design
    if not design.name:
        yield error(("design", "name"), "The study has no name. Give it one.")
    if design.fieldwork.keep_until and not design.fieldwork.last_day:
        yield error(
            ("design", "fieldwork", "keep_until"),
            "The last day must be a date with its year first, such as 2029-12-31.",
        )
    if design.fieldwork.payment and not design.fieldwork.currency:
        yield error(("design", "fieldwork", "currency"), "The payment has no currency. Name one.")
    if not design.arms:
        yield error(("design", "arms"), "The study has no arm. Add one.")
    for name in ("arms", "forms"):
        yield from entry_problems(design, name, ("id",))
        for index, entry in enumerate(getattr(design, name)):
            yield from id_problems(("design", name, index, "id"), entry.id)
    for name in ("arms", "strata"):
        for index, entry in enumerate(getattr(design, name)):
            if entry.id in names.RESULTS:
                yield error(
                    ("design", name, index, "id"), f"Results use the name {entry.id}. Choose another id."
                )
    for index, arm in enumerate(design.arms):
        yield from _stages(design, arm, ("design", "arms", index, "stages"))
    used = {stage.form for arm in design.arms for stage in arm.stages if isinstance(stage, FormStage)}
    for index, form in enumerate(design.forms):
        place: Place = ("design", "forms", index)
        yield from placeholder_problems(place, form, ("title", "body"))
        if form.id not in used:
            yield warning(place, f"No arm has the form {form.id}. Add it as a stage, or remove it.")
        elif not form.questions:
            yield error((*place, "questions"), f"The form {form.id} has no question. Add one.")


def entry_problems(design: Design, name: str, keys: Iterable[str]) -> Iterator[Problem]:
    """Entries of one of the design's lists that lack one of `keys`, or repeat another's."""
    for key in keys:
        values = [getattr(entry, key) for entry in getattr(design, name)]
        for index in (index for index, value in enumerate(values) if not value):
            yield error(("design", name, index, key), f"Entry {index + 1} of {name} has no {key}. Write one.")
        for index, value in repeats(values):
            duplicate = f"Duplicate {key}: two of the {name} have {excerpt(value)}. Change one."
            yield error(("design", name, index, key), duplicate)


def id_problems(place: Place, name: str) -> Iterator[Problem]:
    if not names.ID.fullmatch(name):
        yield error(place, f"The id {excerpt(name)} can't name a column. Use only letters, digits, _ and -.")


def placeholder_problems(place: Place, part: Part, keys: Sequence[str]) -> Iterator[Problem]:
    known = " or ".join(f"{{{each}}}" for each in PAGE_PLACEHOLDERS)
    for key in keys:
        for name in sorted({*PLACEHOLDER.findall(getattr(part, key, ""))} - {*PAGE_PLACEHOLDERS}):
            yield error((*place, key), f"The {key} has the unknown placeholder {{{name}}}. Use {known}.")


def _stages(design: Design, arm: Arm, place: Place) -> Iterator[Problem]:
    if not arm.stages:
        yield error(place, f"The arm {arm.id} has no stage. Add one, such as the items, or remove the arm.")
    forms = {form.id: form for form in design.forms}
    taken = {kind.value for kind in StepKind}
    seen: set[str] = set()
    for index, stage in enumerate(arm.stages):
        here, which = (*place, index), f"Stage {index + 1} of the arm {arm.id}"
        steps, earlier = stage.steps(forms), arm.stages[:index]
        yield from placeholder_problems(here, stage, ("title", "body", "prompt"))
        if isinstance(stage, FormStage) and not steps:
            known = f"Use one of {', '.join(forms)}" if forms else "Write the form first"
            yield error((*here, "form"), f"{which} asks for the unknown form {excerpt(stage.form)}. {known}.")
        if isinstance(stage, PageStage) and not stage.body:
            yield error((*here, "body"), f"{which} is a page with no text. Write it, or remove the stage.")
        if repeated := next((step.id for step in steps if step.id in seen), None):
            remedy = "Give it another id" if isinstance(stage, PageStage) else "Remove one"
            yield error(here, f"{which} repeats {repeated}, which an arm has once. {remedy}.")
        for step in steps:
            if step.form and step.id in taken:
                yield error(here, f"{which} has the id {step.id}, which the app uses. Choose another.")
        seen |= {step.id for step in steps}
        if stage.gives_account and any(each.gives_account and each.kind != stage.kind for each in earlier):
            yield error(here, f"The arm {arm.id} has both an interview and a story. Keep one.")
        if isinstance(stage, ReflexivityStage) and not any(isinstance(each, ItemsStage) for each in earlier):
            yield error(
                here, f"{which} is reflexivity, which looks back at the items. Put the items before it."
            )
