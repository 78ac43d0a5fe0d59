"""The fields that name another part of a study: what each may name, and how it follows a new id.

A new field of this sort needs one line in `LINKS`. The editor then offers it as a list.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from pydantic import TypeAdapter, ValidationError

from axle_desktop.study.checks.questions import DEMOGRAPHICS, ITEM_FORM, asked_before, reflexivity_ids
from axle_desktop.study.design import Design
from axle_desktop.study.fields import Values
from axle_desktop.study.item import Item
from axle_desktop.study.kinds import Questions, Scale
from axle_desktop.study.kinds.base import Level, Question
from axle_desktop.study.places import value_at, within
from axle_desktop.study.plan import SETTINGS
from axle_desktop.study.terms import Place

ANY = -1
"""In a pattern of places, every entry of a list."""
FORMS: Place = ("design", "forms")
QUESTION_LISTS: tuple[Place, ...] = ((*FORMS, ANY, "questions"), ITEM_FORM, DEMOGRAPHICS)
_PLAN: Place = ("design", "plan")
DERIVED_LISTS: tuple[Place, ...] = tuple((*_PLAN, key) for key in ("indicators", "scores", "changes"))
"""The plan's lists of columns that are worked out from answers."""
_QUESTIONS: TypeAdapter[Sequence[Question]] = TypeAdapter(Questions)

Choices = dict[str, str]
"""By id, the words for each thing that can be picked."""


class Named(Enum):
    """What sort of thing an id names."""

    QUESTION = auto()
    BACKGROUND = auto()
    """A demographic question, whose id another question may have too."""
    ANSWER = auto()
    OUTCOME = auto()
    ARM = auto()
    FORM = auto()
    SCENARIO = auto()
    AXIS = auto()


Scope = Named | tuple[Named, str]
"""Where ids are unique: among things of one sort, or among the answers of one question."""
Renamings = Mapping[Scope, Mapping[str, str]]
"""In each scope, the new id by the old one."""


@dataclass(frozen=True)
class Link:
    pattern: Place
    names: Named
    offer: Callable[[Design, Values, Place], Choices]
    none: str = ""
    """The words for naming nothing, where that is allowed."""


def _captions(questions: Iterable[Question]) -> Choices:
    return {each.id: each.caption for each in questions}


def _earlier(design: Design, place: Place) -> dict[str, Question]:
    """The questions that are asked before the one whose condition holds `place`."""
    *outer, index = place[:-2]
    own: Any = design
    for key in outer[1:]:
        own = own[key] if isinstance(key, int) else getattr(own, key)
    return asked_before(design, tuple(outer)) | {each.id: each for each in own[:index]}


def _measured(design: Design, place: Place) -> dict[str, Question]:
    return design.item_questions() | design.form_questions()


def _question_and_answers(
    pattern: Place, among: Callable[[Design, Place], dict[str, Question]], none: str = ""
) -> tuple[Link, Link]:
    """For a group that names a question with fixed answers, and some of those answers."""

    def questions(design: Design, values: Values, place: Place) -> Choices:
        return _captions(each for each in among(design, place).values() if each.categories)

    def answers(design: Design, values: Values, place: Place) -> Choices:
        question = among(design, place).get(value_at(values, place[:-1])["question"])
        return answer_choices(question) if question else {}

    return (
        Link((*pattern, "question"), Named.QUESTION, questions, none),
        Link((*pattern, "answers"), Named.ANSWER, answers),
    )


def answer_choices(question: Question) -> Choices:
    return {str(each.value): each.label or str(each.value) for each in question.categories}


def _for_reflexivity(key: str) -> Callable[[Design, Values, Place], Choices]:
    def offer(design: Design, values: Values, place: Place) -> Choices:
        return _captions(design.item_questions()[name] for name in reflexivity_ids(design)[key] if name)

    return offer


def _listed(place: Place, words: str) -> Callable[[Design, Values, Place], Choices]:
    """Offers the entries of the list at `place`, each by its field `words`."""
    return lambda _, values, __: {each["id"]: each[words] or each["id"] for each in value_at(values, place)}


def _arms(design: Design, values: Values, place: Place) -> Choices:
    return {arm.id: arm.caption for arm in design.arms}


def _scales(design: Design, values: Values, place: Place) -> Choices:
    return _captions(each for each in _measured(design, place).values() if isinstance(each, Scale))


def _scored(design: Design, values: Values, place: Place) -> Choices:
    own = value_at(values, place[:-1])["questions"]
    return {name: words for name, words in _scales(design, values, place).items() if name in own}


def _repeatable(design: Design, values: Values, place: Place) -> Choices:
    ordered = _captions(each for each in design.form_questions().values() if each.ordered)
    return ordered | {each.id: each.caption for each in design.plan.scores}


def _covariates(design: Design, values: Values, place: Place) -> Choices:
    columns = (each for question in design.form_questions().values() for each in question.columns())
    answers = {each.name: each.title for each in columns if each.level not in (None, Level.SET, Level.SPAN)}
    return (
        SETTINGS
        | answers
        | {each.id: each.caption for each in (*design.plan.indicators, *design.plan.scores)}
    )


_LISTS: dict[Named, Place] = {
    Named.ARM: ("design", "arms"),
    Named.FORM: FORMS,
    Named.SCENARIO: ("design", "scenarios"),
    Named.AXIS: ("interview", "axes"),
}
_AXES = _listed(_LISTS[Named.AXIS], "label")
LINKS: tuple[Link, ...] = (
    *(
        link
        for questions in QUESTION_LISTS
        for link in _question_and_answers((*questions, ANY, "shown_if"), _earlier, "Always ask it")
    ),
    *_question_and_answers((*_PLAN, "indicators", ANY), _measured),
    Link(("design", "arms", ANY, "stages", ANY, "form"), Named.FORM, _listed(FORMS, "title")),
    Link(("design", "reflexivity", "compare"), Named.QUESTION, _for_reflexivity("compare")),
    Link(("design", "reflexivity", "reasons"), Named.QUESTION, _for_reflexivity("reasons"), "None"),
    Link(("design", "reflexivity", "alone_by"), Named.QUESTION, _for_reflexivity("alone_by"), "None"),
    Link((*_PLAN, "outcomes"), Named.OUTCOME, lambda design, *_: design.outcomes()),
    Link((*_PLAN, "covariates"), Named.OUTCOME, _covariates),
    Link((*_PLAN, "scores", ANY, "questions"), Named.QUESTION, _scales),
    Link((*_PLAN, "scores", ANY, "reversed"), Named.QUESTION, _scored),
    Link((*_PLAN, "changes", ANY, "before"), Named.OUTCOME, _repeatable),
    Link((*_PLAN, "changes", ANY, "after"), Named.OUTCOME, _repeatable),
    Link((*_PLAN, "contrasts", ANY, "first"), Named.ARM, _arms),
    Link((*_PLAN, "contrasts", ANY, "second"), Named.ARM, _arms),
    Link((*_PLAN, "main_question"), Named.QUESTION, _for_reflexivity("compare"), "The first"),
    Link((*_PLAN, "screener_check"), Named.OUTCOME, _listed((*_PLAN, "indicators"), "title"), "None"),
    Link(("design", "topic", "axis_order"), Named.AXIS, _AXES),
    Link(("design", "scenarios", ANY, "axis_order"), Named.AXIS, _AXES),
    Link(("items", ANY, "scenario"), Named.SCENARIO, _listed(_LISTS[Named.SCENARIO], "theme"), "None"),
)


def pattern_of(place: Place) -> Place:
    """`place`, with `ANY` for each index."""
    return tuple(ANY if isinstance(key, int) else key for key in place)


def link_at(place: Place) -> Link | None:
    return next((link for link in LINKS if link.pattern == pattern_of(place)), None)


def matching(node: Any, pattern: Place, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each value whose place fits `pattern`, with that place."""
    if not pattern:
        yield place, node
        return
    for key in _keys(node, pattern[0]):
        yield from matching(node[key], pattern[1:], (*place, key))


def rewritten(node: Any, pattern: Place, change: Callable[[Any], Any]) -> Any:
    """`node` with `change` applied to each value at `pattern`. What doesn't change is shared, not copied."""
    if not pattern:
        return node if (changed := change(node)) == node else changed
    inner = {key: rewritten(node[key], pattern[1:], change) for key in _keys(node, pattern[0])}
    if all(value is node[key] for key, value in inner.items()):
        return node
    return node | inner if isinstance(node, dict) else [inner.get(at, each) for at, each in enumerate(node)]


def _keys(node: Any, key: str | int) -> Iterable[Any]:
    if key == ANY:
        return range(len(node))
    return [key] if isinstance(key, int) or key in node else []


def question_from(entry: Values) -> Question | None:
    """The question that plain values make, unless the schema refuses one of them."""
    try:
        return _QUESTIONS.validate_python([entry])[0]
    except ValidationError:
        return None


def sort_of(place: Place) -> Named:
    """The scope of the id of the question at or around `place`."""
    return Named.BACKGROUND if within(place, DEMOGRAPHICS) else Named.QUESTION


def ids(values: Values) -> dict[Scope, list[str]]:
    """In each scope, every id that can be named, in order."""
    found: dict[Scope, list[str]] = {
        sort: [each["id"] for each in value_at(values, place)] for sort, place in _LISTS.items()
    }
    found |= {Named.QUESTION: [], Named.BACKGROUND: []}
    found[Named.OUTCOME] = [each["id"] for place in DERIVED_LISTS for each in value_at(values, place)]
    for pattern in QUESTION_LISTS:
        for place, entry in matching(values, (*pattern, ANY)):
            question, sort = question_from(entry), sort_of(place)
            found[sort].append(entry["id"])
            found[sort, entry["id"]] = list(answer_choices(question)) if question else []
            if sort is Named.QUESTION:
                found[Named.OUTCOME] += (
                    [each.name for each in question.columns()] if question else [entry["id"]]
                )
    return found


def renamings(before: Values, after: Values) -> Renamings:
    """The ids that differ between two studies whose lists are alike. One that two things had is left out."""
    now, found = ids(after), {}
    for scope, was in ids(before).items():
        if len(was) == len(now.get(scope, ())):
            counts, pairs = Counter(was), zip(was, now.get(scope, ()), strict=True)
            found[scope] = {old: new for old, new in pairs if old != new and counts[old] == 1}
    return found


def followed(values: Values, before: Values, renamed: Renamings) -> Values:
    """`values`, with every reference to an id of `before` as `renamed` has it."""
    background = {each["id"] for each in value_at(before, DEMOGRAPHICS)}

    def new(scope: Scope, name: str) -> str:
        return renamed.get(scope, {}).get(name, name)

    def follow(link: Link, holder: dict[str, Any]) -> dict[str, Any]:
        key, question = str(link.pattern[-1]), holder.get("question", "")
        if key not in holder:
            return holder
        sort = sort_of(link.pattern) if question in background else Named.QUESTION
        scopes: dict[Named, Scope] = {Named.QUESTION: sort, Named.ANSWER: (sort, question)}
        scope = scopes.get(link.names, link.names)
        own = holder[key]
        named = new(scope, own) if isinstance(own, str) else [new(scope, each) for each in own]
        return holder if named == own else holder | {key: named}

    def expected(text: str) -> str:
        was = Item.model_construct(id="", expected=text).expected_answers if text else {}
        now = {new(Named.QUESTION, name): new((Named.QUESTION, name), answer) for name, answer in was.items()}
        return text if now == was else expected_text(now)

    if not any(renamed.values()):
        return values
    # Answers go first, while the question beside them still has the id by which they are found.
    for link in sorted(LINKS, key=lambda each: each.names is not Named.ANSWER):
        if link.names in (Named.QUESTION, Named.ANSWER) or renamed.get(link.names):
            values = rewritten(values, link.pattern[:-1], lambda holder, link=link: follow(link, holder))  # type: ignore[misc]
    values = rewritten(values, ("items", ANY, "expected"), expected)
    result: Values = rewritten(
        values,
        (*_PLAN, "result_names"),
        lambda names: {new(Named.QUESTION, key): name for key, name in names.items()},
    )
    return result


def expected_text(answers: Mapping[str, str]) -> str:
    """Answers by question id, as an item's `expected` holds them."""
    return "; ".join(f"{name}={answer}" for name, answer in answers.items() if answer)
