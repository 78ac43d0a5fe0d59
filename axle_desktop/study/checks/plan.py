"""Checks that the plan names only what the study has."""

from collections.abc import Iterator

from axle_desktop.study import names
from axle_desktop.study.checks.arms import id_problems
from axle_desktop.study.checks.questions import answer_problems
from axle_desktop.study.design import Design
from axle_desktop.study.problems import Problem, error, excerpt, repeats
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place

_PLAN: Place = ("design", "plan")


def problems(study: Study) -> Iterator[Problem]:
    design, plan = study.design, study.design.plan
    outcomes = design.outcomes()
    for name in plan.outcomes:
        if name not in outcomes:
            unknown = f"The plan names the outcome {excerpt(name)}, but the study has no such outcome."
            yield error((*_PLAN, "outcomes"), f"{unknown} Use one of {', '.join(outcomes)}.")
    for _, name in repeats(plan.outcomes):
        yield error((*_PLAN, "outcomes"), f"The plan names the outcome {name} twice. Remove one.")
    yield from _contrasts(design)
    yield from _indicators(design)
    rated = [name for name, question in design.item_questions().items() if not question.typed]
    for key, known in (("main_question", rated), ("screener_check", [each.id for each in plan.indicators])):
        if (name := getattr(plan, key)) and name not in known:
            remedy = f"Use one of {', '.join(known)}, or leave it empty" if known else "Leave it empty"
            yield error((*_PLAN, key), f"The plan's {key.replace('_', ' ')} can't be {name}. {remedy}.")


def _contrasts(design: Design) -> Iterator[Problem]:
    arms, seen = [arm.id for arm in design.arms], set()
    for index, contrast in enumerate(design.plan.contrasts):
        place, pair = (*_PLAN, "contrasts", index), frozenset((contrast.first, contrast.second))
        if unknown := sorted(pair - {*arms}):
            cause = f"The plan contrasts {excerpt(unknown[0])}, which is no arm."
            yield error(place, f"{cause} Use one of {', '.join(arms)}, or remove the contrast.")
        elif len(pair) == 1:
            yield error(place, f"The plan contrasts {contrast.first} with itself. Choose another arm.")
        elif pair in seen:
            yield error(
                place, f"The plan contrasts {contrast.first} and {contrast.second} twice. Remove one."
            )
        seen.add(pair)


def _indicators(design: Design) -> Iterator[Problem]:
    questions = design.form_questions() | design.item_questions()
    taken = {*names.COLUMNS, *(column.name for each in questions.values() for column in each.columns())}
    for index, indicator in enumerate(design.plan.indicators):
        place, subject = (
            (*_PLAN, "indicators", index),
            f"The indicator {indicator.id} reads {indicator.question}",
        )
        yield from id_problems((*place, "id"), indicator.id)
        if indicator.id in taken:
            yield error(
                (*place, "id"), f"Duplicate id: a column is called {indicator.id} already. Rename it."
            )
        taken.add(indicator.id)
        if indicator.question in questions:
            yield from answer_problems(place, subject, questions[indicator.question], indicator.answers)
        else:
            yield error(place, f"{subject}, but no arm asks such a question. Correct or remove it.")
