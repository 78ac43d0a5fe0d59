"""What can be wrong with a study whose every value, taken alone, fits the schema."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby

from axle_desktop.study import interview
from axle_desktop.study.design import CRITERIA
from axle_desktop.study.fields import leaves, spec_at, value_at, within
from axle_desktop.study.problems import Problem, error, excerpt, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Arm, Place
from axle_desktop.study.wording import PLACEHOLDER
from axle_desktop.text import QUESTION_MARKS, count_words, find_phrases, tokens

VIGNETTE_WORDS = range(80, 151)

_BEFORE_FIRST_ITEM = (
    *(("text", name) for name in ("common", "consent", "support", "pause", "stop", "handover")),
    *(("text", "introduction", name) for name in ("title", "control", "receipt", "receipt_note")),
)
_RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "prs", "ps", "sd", "ug", "ur", "yi")
_GARBLED = re.compile(r"\ufffd|\?{2,} \?{2,} \?{2,}|^\?{4,}|â€|[ÃØÙ][\xa1-\xbf]")


def check(study: Study, built_in: Study, unread: Collection[str] = ()) -> list[Problem]:
    """Every problem, apart from those that turn on a part of the study that is `unread`."""
    checks: list[tuple[set[str], Callable[[], Iterable[Problem]]]] = [
        ({"design"}, lambda: _design(study)),
        ({"design"}, lambda: _scenarios(study)),
        ({"design", "interview"}, lambda: _axes(study)),
        ({"items"}, lambda: _items(study)),
        ({"design", "items"}, lambda: _membership(study)),
        ({"text"}, lambda: _wording(study, built_in)),
        ({"text"}, lambda: _priming(study)),
        (set(), lambda: _interview(study, built_in)),
        ({"design", "text", "interview"}, lambda: _language(study, built_in)),
    ]
    return [problem for needs, run in checks if needs.isdisjoint(unread) for problem in run()]


def _repeats(values: Iterable[str]) -> Iterator[tuple[int, str]]:
    seen = set()
    for index, value in enumerate(values):
        if value and value.casefold() in seen:
            yield index, value
        seen.add(value.casefold())


def _design(study: Study) -> Iterator[Problem]:
    design = study.design
    if not design.name:
        yield error(("design", "name"), "The study has no name. Give it one.")
    for _, arm in _repeats(design.arms):
        yield error(("design", "arms"), f"The arm {arm} is listed twice. Remove one.")
    if len(design.strata) == 1:
        yield warning(("design", "strata"), "A single stratum divides nobody. Add another or remove it.")
    for name, wanted in {
        "scenarios": ("id",),
        "strata": ("id", "label", "answer"),
        "harm": ("label",),
        "resonance": ("label",),
        "targets": ("id", "label"),
        "connections": ("id", "label"),
        "demographics": ("id", "question"),
    }.items():
        for key in wanted:
            values = [getattr(entry, key) for entry in getattr(design, name)]
            for index in (index for index, value in enumerate(values) if not value):
                yield error(
                    ("design", name, index, key), f"Entry {index + 1} of {name} has no {key}. Write one."
                )
            for index, value in _repeats(values):
                duplicate = f"Duplicate {key}: two of the {name} have {excerpt(value)}. Change one."
                yield error(("design", name, index, key), duplicate)
    for index, question in enumerate(design.demographics):
        if not all(question.options) or list(_repeats(question.options)):
            fault = f"The question {question.id} has an empty or repeated option. Remove it."
            yield error(("design", "demographics", index, "options"), fault)


def _scenarios(study: Study) -> Iterator[Problem]:
    interviews = Arm.ELICITATION in study.design.arms
    needed = (
        ["theme"] + ["vignette", "opening_question"] * interviews + ["screener"] * bool(study.design.strata)
    )
    for index, scenario in enumerate(study.design.scenarios):
        place: Place = ("design", "scenarios", index)
        for name in needed:
            if not getattr(scenario, name):
                yield error(
                    (*place, name), f"Scenario {scenario.id} has no {name.replace('_', ' ')}. Write one."
                )
        words = count_words(scenario.vignette)
        if interviews and words and words not in VIGNETTE_WORDS:
            yield warning(
                (*place, "vignette"),
                f"The vignette of scenario {scenario.id} has {words} words. "
                f"The protocol asks for {VIGNETTE_WORDS[0]}–{VIGNETTE_WORDS[-1]}.",
            )
        if (
            interviews
            and scenario.opening_question
            and not set(scenario.opening_question) & set(QUESTION_MARKS)
        ):
            unasked = f"The opening question of scenario {scenario.id} has no question mark."
            yield warning((*place, "opening_question"), unasked)


def _axes(study: Study) -> Iterator[Problem]:
    axes = {axis.id for axis in study.interview.axes}
    for index, axis in enumerate(study.interview.axes):
        if not axis.label:
            yield error(("interview", "axes", index, "label"), f"The axis {axis.id} has no label. Write one.")
    for index, scenario in enumerate(study.design.scenarios):
        for name in scenario.axis_order:
            if name not in axes and Arm.ELICITATION in study.design.arms:
                fault = f"Scenario {scenario.id} turns to {name}, which is no axis. Correct or remove it."
                yield error(("design", "scenarios", index, "axis_order"), fault)


def _items(study: Study) -> Iterator[Problem]:
    items = study.items
    for index, name in _repeats(item.id for item in items):
        yield error(
            ("items", index, "id"), f"Duplicate id: an earlier item is also called {name}. Rename one."
        )
    for index, _ in _repeats(item.text and f"{item.scenario}\0{item.text}" for item in items):
        twice = f"Item {items[index].id} has the text of an earlier item, so people will label it twice."
        yield warning(("items", index, "text"), twice)
    domains: dict[str, str] = {}
    for index, item in enumerate(items):
        usual = domains.setdefault(" ".join(tokens(item.domain)), item.domain)
        if item.domain != usual:
            split = f"The domains {usual} and {item.domain} would be reported apart. Spell them alike."
            yield warning(("items", index, "domain"), split)
        if not item.text:
            yield error(("items", index, "text"), f"Item {item.id} has no text. Write it or remove the item.")
        elif _GARBLED.search(item.text):
            garbled = (
                f"Item {item.id} looks garbled: {excerpt(item.text)}. Save the original as UTF-8 or .xlsx."
            )
            yield warning(("items", index, "text"), garbled)
    for missing, run in groupby(
        range(len(items)), lambda index: [name for name in CRITERIA if name not in items[index].criteria]
    ):
        first, *rest = run
        if missing:
            which = f"items {items[first].id} to {items[rest[-1]].id}" if rest else f"item {items[first].id}"
            unconfirmed = (
                f"Not confirmed for {which}: {', '.join(missing)}. Confirm each criterion that is met."
            )
            yield warning(("items", first, "criteria"), unconfirmed)


def _membership(study: Study) -> Iterator[Problem]:
    known = [scenario.id for scenario in study.design.scenarios]
    for index, item in enumerate(study.items):
        if item.scenario not in known:
            unknown = (
                f"Item {item.id} is in the unknown scenario {item.scenario}. Use one of {', '.join(known)}."
            )
            yield error(("items", index, "scenario"), unknown)
    used = {item.scenario for item in study.items}
    for index, name in enumerate(known):
        if name not in used:
            yield error(
                ("design", "scenarios", index), f"Scenario {name} has no items. Add some or remove it."
            )


def _key(place: Place) -> str:
    return ".".join(map(str, place[1:]))


def _texts(study: Study) -> list[tuple[Place, str]]:
    values = study.model_dump(include={"text"})
    return [(place, value) for place, value in leaves(values, ("text",)) if isinstance(value, str)]


def _wording(study: Study, built_in: Study) -> Iterator[Problem]:
    models = dict(_texts(built_in))
    for place, text in _texts(study):
        if not text:
            yield error(place, f"{_key(place)} is empty. Write its text.")
            continue
        used, wanted = (set(PLACEHOLDER.findall(each)) for each in (text, models[place]))
        allowed = wanted | set(PLACEHOLDER.findall(spec_at(place).help))
        for name in sorted(used - allowed):
            remedy = (
                "Use " + " or ".join(f"{{{each}}}" for each in sorted(allowed)) if allowed else "Remove it"
            )
            yield error(place, f"{_key(place)} has the unknown placeholder {{{name}}}. {remedy}.")
        for name in sorted(wanted - used):
            yield warning(
                place, f"{_key(place)} lacks the placeholder {{{name}}}, so that value isn't shown."
            )


def _priming(study: Study) -> Iterator[Problem]:
    if Arm.CONTROL not in study.design.arms:
        return
    for place, text in _texts(study):
        early = any(within(place, outer) for outer in _BEFORE_FIRST_ITEM)
        if early and (words := find_phrases(text, study.text.checks.identity_words)):
            yield warning(
                place,
                f"{_key(place)} has identity framing ({', '.join(words)}), which the control arm would "
                "meet before its first item. Reword it.",
            )


def _interview(study: Study, built_in: Study) -> Iterator[Problem]:
    if Arm.ELICITATION in study.design.arms:
        for place, message in interview.problems(study.interview, study.prompts):
            yield error(place, message[:1].upper() + message[1:])
    for name in sorted(study.prompts.keys() - built_in.prompts.keys()):
        yield warning(
            ("prompts", name), f"No prompt is called {name}. Use one of {', '.join(built_in.prompts)}."
        )


def _language(study: Study, built_in: Study) -> Iterator[Problem]:
    design = study.design
    language = re.split("[-_]", design.language.lower())[0]
    if language in _RIGHT_TO_LEFT and not design.right_to_left:
        mirror = f"The language {design.language} is written from right to left. Turn right_to_left on."
        yield warning(("design", "right_to_left"), mirror)
    if language == built_in.design.language:
        return
    parts = {"text", "interview"} if Arm.ELICITATION in design.arms else {"text"}
    own, english = (each.model_dump(include=parts) for each in (study, built_in))
    same = [
        place
        for part in sorted(parts, reverse=True)
        for place, value in leaves(english, (part,))
        if value and isinstance(value, str | tuple) and not within(place, ("interview", "axes"))
        if value_at(own, place) == value and re.search(r"\w", str(value))
    ]
    scripts = {question for axis in built_in.interview.axes for question in axis.scripted}
    for index, axis in enumerate(study.interview.axes if "interview" in parts else ()):
        if scripts.intersection(axis.scripted):
            same.append(("interview", "axes", index, "scripted"))
    for _, run in groupby(same, lambda place: place[:2]):
        places = list(run)
        yield warning(
            places[0], f"Still in English: {', '.join(map(_key, places))}. Translate or replace it."
        )
