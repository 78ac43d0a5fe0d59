"""Checks of a study's questions, wherever they are asked."""

from collections.abc import Iterator, Sequence

from axle_desktop.study import names
from axle_desktop.study.checks.arms import id_problems, placeholder_problems
from axle_desktop.study.design import Design
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.problems import Problem, error, excerpt, repeats
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import FormStage, ItemsStage, ReflexivityStage, StepKind
from axle_desktop.study.terms import Place

ITEM_FORM: Place = ("design", "labelling", "questions")
DEMOGRAPHICS: Place = ("design", "demographics")


def problems(study: Study) -> Iterator[Problem]:
    design = study.design
    lists: dict[Place, Sequence[Question]] = {
        ("design", "forms", index, "questions"): form.questions for index, form in enumerate(design.forms)
    }
    lists |= {ITEM_FORM: design.labelling.questions}
    exported = [((*place, index), each) for place, own in lists.items() for index, each in enumerate(own)]
    yield from _names(design, exported)
    for index, name in repeats(each.id for each in design.demographics):
        yield error(
            (*DEMOGRAPHICS, index, "id"), f"Duplicate id: two questions are called {name}. Rename one."
        )
    lists |= {DEMOGRAPHICS: design.demographics}
    everywhere = {question.id for own in lists.values() for question in own}
    for place, own in lists.items():
        before = asked_before(design, place)
        for index, question in enumerate(own):
            yield from _question((*place, index), question)
            if question.shown_if.question:
                earlier = before | {each.id: each for each in own[:index]}
                yield from _condition((*place, index, "shown_if"), question, earlier, everywhere)
    yield from _stage_questions(design)
    if design.has(ItemsStage) and not design.labelling.questions:
        yield error(ITEM_FORM, "The item form has no question. Add one.")
    if design.has(ReflexivityStage):
        yield from _reflexivity(design)


def _own_steps_questions(design: Design) -> Iterator[tuple[Place, Question]]:
    """The questions that stages bring with them, such as the story's, each at its stage's place."""
    for number, arm in enumerate(design.arms):
        for index, stage in enumerate(arm.stages):
            for step in () if isinstance(stage, FormStage) else stage.steps({}):
                for question in step.form.questions if step.form else ():
                    yield ("design", "arms", number, "stages", index), question


def _stage_questions(design: Design) -> Iterator[Problem]:
    for place, question in _own_steps_questions(design):
        if not question.prompt:
            yield error((*place, "prompt"), f"The {question.id} stage asks nothing. Write its prompt.")


def _names(design: Design, questions: Sequence[tuple[Place, Question]]) -> Iterator[Problem]:
    owners = {
        column.name.casefold(): question.id
        for _, question in _own_steps_questions(design)
        for column in question.columns()
    }
    for place, question in questions:
        here, own = (*place, "id"), [column.name.casefold() for column in question.columns()]
        yield from id_problems(here, question.id)
        if name := next((each for each in own if each in names.COLUMNS), None):
            yield error(
                here, f"The question {question.id} needs the name {name}, which axle uses. Rename it."
            )
        elif name := next((each for each in own if each in owners), None):
            if owners[name].casefold() == question.id.casefold():
                yield error(here, f"Duplicate id: two questions are called {question.id}. Rename one.")
            else:
                both = f"The questions {owners[name]} and {question.id}"
                yield error(here, f"{both} both need the column {name}. Rename one.")
        owners |= dict.fromkeys(own, question.id)


def _question(place: Place, question: Question) -> Iterator[Problem]:
    if not question.prompt:
        yield error((*place, "prompt"), f"The question {question.id} has no prompt. Write one.")
    yield from placeholder_problems(place, question, ("prompt",))
    for inner, fault in question.faults():
        yield error((*place, *inner), f"The question {question.id} {fault}")
    if place[:-1] != ITEM_FORM and not question.applies(""):
        yield error(place, f"The question {question.id} has no item beside it. Give it a passage of its own.")


def asked_before(design: Design, place: Place) -> dict[str, Question]:
    """The questions that come before a list of them in some arm, and after it in none."""
    own = {ITEM_FORM: StepKind.ITEMS, DEMOGRAPHICS: StepKind.BACKGROUND}.get(place)
    name = own.value if own else design.forms[int(place[2])].id
    before: dict[str, Question] = {}
    after: set[str] = set()
    for arm in design.arms:
        steps = design.steps(arm)
        at = next((index for index, step in enumerate(steps) if step.id == name), None)
        for index, step in enumerate(steps if at is not None else ()):
            asked = {each.id: each for each in (step.form.questions if step.form else ())}
            if index < (at or 0):
                before |= asked
            else:
                after |= asked.keys()
    return {name: question for name, question in before.items() if name not in after}


def _condition(
    place: Place, question: Question, earlier: dict[str, Question], everywhere: set[str]
) -> Iterator[Problem]:
    name = question.shown_if.question
    depends = f"The question {question.id} is shown after an answer to {name}"
    if name in earlier:
        yield from answer_problems(place, depends, earlier[name], question.shown_if.answers)
    elif name in everywhere:
        yield error(
            place, f"{depends}, which isn't asked before it. Move one of them, or remove the condition."
        )
    else:
        yield error(place, f"{depends}, but there is no such question. Correct or remove the condition.")


def answer_problems(
    place: Place, subject: str, question: Question, answers: Sequence[str]
) -> Iterator[Problem]:
    """Whether `answers` are among those that `question` offers. `subject` ends with the question's id."""
    offered = [str(each.value) for each in question.categories]
    if not offered:
        yield error(place, f"{subject}, which has no fixed answers. Name a scale or a choice.")
    elif not answers:
        yield error(place, f"{subject}, but names no answer. Choose from {', '.join(offered)}.")
    elif unknown := [each for each in answers if each not in offered]:
        yield error(place, f"{subject}, which has no answer {excerpt(unknown[0])}. Use {', '.join(offered)}.")


def reflexivity_ids(design: Design) -> dict[str, list[str]]:
    """By each of reflexivity's settings that names a question, the ids that it may hold."""
    questions = design.item_questions().values()
    return {
        "compare": [each.id for each in questions if not each.typed],
        "reasons": ["", *(each.id for each in questions if each.typed)],
        "alone_by": ["", *(each.id for each in questions if each.ordered)],
    }


def _reflexivity(design: Design) -> Iterator[Problem]:
    settings = design.reflexivity
    for key, ids in reflexivity_ids(design).items():
        if (name := getattr(settings, key)) not in ids:
            known = ", ".join(filter(None, ids))
            cause = (
                f"names {excerpt(name)}, which is no fitting item question" if name else "names no question"
            )
            remedy = f"Use one of {known}" if known else "Add one to the item form"
            yield error(("design", "reflexivity", key), f"Reflexivity's “{key}” {cause}. {remedy}.")
