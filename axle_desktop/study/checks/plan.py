"""Checks that the plan names only what the study has."""

from collections.abc import Iterator

from axle_desktop.study import names
from axle_desktop.study.checks.arms import id_problems
from axle_desktop.study.checks.questions import answer_problems
from axle_desktop.study.design import Design
from axle_desktop.study.kinds import Scale
from axle_desktop.study.kinds.base import Level, Question
from axle_desktop.study.plan import SETTINGS, Change, Indicator, Rule, Score
from axle_desktop.study.problems import Problem, error, excerpt, repeats, warning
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
    yield from _derived(design)
    yield from _covariates(design)
    yield from _settings(design)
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


def _derived(design: Design) -> Iterator[Problem]:
    questions = design.form_questions() | design.item_questions()
    taken = {*names.COLUMNS, *(column.name for each in questions.values() for column in each.columns())}
    for key in ("indicators", "scores", "changes"):
        for index, derived in enumerate(getattr(design.plan, key)):
            place = (*_PLAN, key, index)
            yield from id_problems((*place, "id"), derived.id)
            if derived.id in taken:
                yield error(
                    (*place, "id"), f"Duplicate id: a column is called {derived.id} already. Rename it."
                )
            taken.add(derived.id)
            match derived:
                case Indicator():
                    yield from _indicator(place, derived, questions)
                case Score():
                    yield from _score(place, derived, design)
                case Change():
                    yield from _change(place, derived, design)


def _indicator(place: Place, indicator: Indicator, questions: dict[str, Question]) -> Iterator[Problem]:
    subject = f"The indicator {indicator.id} reads {indicator.question}"
    if indicator.question in questions:
        yield from answer_problems(place, subject, questions[indicator.question], indicator.answers)
    else:
        yield error(place, f"{subject}, but no arm asks such a question. Correct or remove it.")


def _score(place: Place, score: Score, design: Design) -> Iterator[Problem]:
    asked = design.form_questions() | design.item_questions()
    scales = {name: each for name, each in asked.items() if isinstance(each, Scale)}
    here, subject = (*place, "questions"), f"The score {score.id}"
    if unknown := [name for name in score.questions if name not in scales]:
        remedy = f"Use some of {', '.join(scales)}" if scales else "Remove the score"
        yield error(here, f"{subject} reads {excerpt(unknown[0])}, but no arm asks such a scale. {remedy}.")
    elif len({*score.questions}) < max(2, len(score.questions)):
        yield error(here, f"{subject} needs two or more questions, each named once. Correct its list.")
    elif len({str(scales[name].signature) for name in score.questions}) > 1:
        yield error(here, f"{subject} has scales with different points. Give them the same points.")
    elif len({name in design.item_questions() for name in score.questions}) > 1:
        yield error(here, f"{subject} mixes the item form with other forms. Keep to one or the other.")
    if stray := [name for name in score.reversed if name not in score.questions]:
        yield error(
            (*place, "reversed"),
            f"{subject} reverses {excerpt(stray[0])}, which isn't among its questions. Add it there.",
        )


def _change(place: Place, change: Change, design: Design) -> Iterator[Problem]:
    asked = design.form_questions()
    known = {name: str(each.signature) for name, each in asked.items() if each.ordered}
    known |= {
        each.id: known[each.questions[0]]
        for each in design.plan.scores
        if each.questions and each.questions[0] in known
    }
    subject = f"The change {change.id}"
    for key, name in (("before", change.before), ("after", change.after)):
        if name not in known:
            remedy = f"Use one of {', '.join(known)}" if known else "Remove the change"
            yield error(
                (*place, key),
                f"{subject} reads {excerpt(name)}, which is no scale, number or score on a form. {remedy}.",
            )
            return
    if change.before == change.after:
        yield error(
            (*place, "after"), f"{subject} compares {change.before} with itself. Name the later question."
        )
    elif known[change.before] != known[change.after]:
        yield error(
            (*place, "after"), f"{subject} compares different scales or units. Make the two the same."
        )


def _covariates(design: Design) -> Iterator[Problem]:
    plan, asked, place = design.plan, design.form_questions(), (*_PLAN, "covariates")
    usable = (Level.ORDINAL, Level.NOMINAL, Level.BINARY, Level.INTERVAL)
    sources = {
        each.name: name
        for name, question in asked.items()
        for each in question.columns()
        if each.level in usable
    }
    sources |= {each.id: each.question for each in plan.indicators if each.question in asked}
    sources |= {
        each.id: each.questions[-1] for each in plan.scores if each.questions and each.questions[-1] in asked
    }
    for name in plan.covariates:
        if name not in (*SETTINGS, *sources):
            yield error(
                place,
                f"The plan can't allow for {excerpt(name)}. Use one of {', '.join([*SETTINGS, *sources])}.",
            )
        elif name in plan.outcomes:
            yield error(place, f"The plan has {name} as both an outcome and a covariate. Remove one.")
        elif name in sources and len(design.arms) > 1 and sources[name] not in design.baseline_questions():
            yield warning(
                place,
                f"The covariate {name} is asked after the arms part, so allowing for it can hide an effect."
                " Ask it first in every arm.",
            )


def _settings(design: Design) -> Iterator[Problem]:
    plan = design.plan
    if Rule.FAILED_ATTENTION in plan.exclude and not design.labelling.attention_checks:
        yield warning(
            (*_PLAN, "exclude"),
            "The plan excludes those who fail an attention check, but nobody meets one. Add some.",
        )
    taken = set(names.RESULT_STEMS)
    for question, name in plan.result_names.items():
        if name in taken or not names.ID.fullmatch(name):
            yield error(
                (*_PLAN, "result_names"),
                f"The results of {question} can't be called {excerpt(name)}. Choose another single word.",
            )
        taken.add(name)
