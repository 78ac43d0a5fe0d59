"""Edits to a study's plain values. Each returns new values, and leaves the old ones as they were."""

import unicodedata
from collections.abc import Callable
from typing import Any

from axle_desktop.study import naming, references
from axle_desktop.study.checks.questions import ITEM_FORM
from axle_desktop.study.fields import Shape, Values, spec_at
from axle_desktop.study.places import value_at
from axle_desktop.study.references import ANY, FORMS, pattern_of, rewritten
from axle_desktop.study.terms import Place

ITEMS: Place = ("items",)
ARMS: Place = ("design", "arms")
SCENARIOS: Place = ("design", "scenarios")
TOPIC: Place = ("design", "topic")
CONTRASTS: Place = ("design", "plan", "contrasts")
_STARTING_ENTRIES = {"points": 5, "options": 2}


def _put(values: Values, place: Place, value: Any) -> Values:
    changed: Values = rewritten(values, place, lambda _: value)
    return changed


def _without(values: Values, pattern: Place, goes: Callable[[Any], bool]) -> Values:
    kept: Values = rewritten(values, pattern, lambda entries: [each for each in entries if not goes(each)])
    return kept


def with_value(values: Values, place: Place, value: Any) -> Values:
    """References follow a new id or a scale's new numbers. Raises BadInput for an id that isn't free."""
    if value == value_at(values, place):
        return values
    match place:
        case (*entry, "id"):
            value = unicodedata.normalize("NFC", value.strip())
            naming.require_free(values, tuple(entry), value)
        case ("design", "model", "name"):
            values = _put(values, (*place[:-1], "sha256"), "")
        case ("items", _, "criteria"):
            value = sorted(value)
        case (*group, "question") if references.link_at((*group, "answers")):
            values = _put(values, (*group, "answers"), [])
    changed = _put(values, place, value)
    if place[-1] in ("id", "first"):
        return references.followed(changed, values, references.renamings(values, changed))
    return changed


def _blank(values: Values, place: Place, kind: str) -> dict[str, Any]:
    spec = spec_at(values, place).kinds[kind]
    entry: dict[str, Any] = ({"kind": kind} if kind else {}) | spec.blank()
    for key in _STARTING_ENTRIES.keys() & spec.fields.keys():
        inner = spec.fields[key].kinds[""].blank()
        numbers = range(1, _STARTING_ENTRIES[key] + 1)
        entry[key] = [inner | ({"id": f"option{n}"} if "id" in inner else {}) for n in numbers]
    return entry


def _inserted(values: Values, place: Place, index: int, entry: Values) -> Values:
    order: list[Any] = list(range(len(value_at(values, place))))
    return _rearranged(values, place, [*order[:index], entry, *order[index:]])


def _rearranged(values: Values, place: Place, order: list[Any]) -> Values:
    """`order` holds the index of each entry that stays, and new entries themselves.

    A scale's answers are named by number, so references move with the points.
    """
    entries = value_at(values, place)
    changed = _put(values, place, [entries[each] if isinstance(each, int) else each for each in order])
    if place[-1] != "points":
        return changed
    question = value_at(values, place[:-1])
    first = question["first"]
    moved = {str(first + at): f"{point['label'] or first + at} (removed)" for at, point in enumerate(entries)}
    moved |= {str(first + old): str(first + new) for new, old in enumerate(order) if isinstance(old, int)}
    return references.followed(changed, values, {(references.sort_of(place), question["id"]): moved})


def added(values: Values, place: Place, index: int, kind: str = "") -> Values:
    """With a new entry in the list at `place`, which has a free id and whatever it needs to be of use."""
    entries, entry = value_at(values, place), _blank(values, place, kind)
    before = entries[index - 1] if index else {}
    if "id" in entry:
        entry["id"] = naming.following(values, place, before.get("id", "") if place == ITEMS else "")
    if place == ITEMS:
        scenarios = [each["id"] for each in value_at(values, SCENARIOS)]
        entry["scenario"] = before.get("scenario") or next(iter(scenarios), "")
        entry["domain"] = before.get("domain", "")
    elif place == SCENARIOS and not entries:
        entry |= value_at(values, TOPIC)
        values = _put(values, TOPIC, spec_at(values, TOPIC).blank())
        own = {"scenario": entry["id"]}
        values = rewritten(
            values, (*ITEMS, ANY), lambda item: item if item["attention_check"] else item | own
        )
    elif place == CONTRASTS:
        arms, taken = [arm["id"] for arm in value_at(values, ARMS)], [{*each.values()} for each in entries]
        pairs = ((one, other) for at, one in enumerate(arms) for other in arms[at + 1 :])
        entry["first"], entry["second"] = next((pair for pair in pairs if {*pair} not in taken), ("", ""))
    elif "form" in entry:
        values, entry["form"] = _form_for(values, entries)
    elif kind == "reflexivity":
        values = _with_comparison(values)
    return _inserted(values, place, index, entry)


def _form_for(values: Values, stages: list[Values]) -> tuple[Values, str]:
    """The first form that these stages lack, which is made if there is none."""
    forms, used = value_at(values, FORMS), {stage.get("form") for stage in stages}
    if free := next((form["id"] for form in forms if form["id"] not in used), None):
        return values, free
    values = added(values, FORMS, len(forms))
    return values, value_at(values, FORMS)[-1]["id"]


def _with_comparison(values: Values) -> Values:
    """Unless reflexivity has a question already, it gets the first that it can compare."""
    place = ("design", "reflexivity", "compare")
    questions = filter(None, map(references.question_from, value_at(values, ITEM_FORM)))
    return _put(values, place, value_at(values, place) or next((q.id for q in questions if not q.typed), ""))


def duplicated(values: Values, entry: Place) -> Values:
    """With a copy of an entry after it, under a free id."""
    copy = value_at(values, entry) | {"id": naming.following(values, entry[:-1])}
    names = {key: f"{copy[key]} (copy)" for key in naming.NAMING_FIELDS if copy.get(key)}
    return _inserted(values, entry[:-1], int(entry[-1]) + 1, copy | names)


def moved(values: Values, entry: Place, to: int) -> Values:
    order = list(range(len(value_at(values, entry[:-1]))))
    order.insert(to, order.pop(int(entry[-1])))
    return _rearranged(values, entry[:-1], order)


def removed(values: Values, entry: Place) -> Values:
    """Without an entry, and without a scenario's items, a form's stages or an arm's contrasts.

    The only scenario becomes the study's topic, and keeps its items. Any other reference stays, for the
    check to report: dropping a condition or a primary outcome is the researcher's decision.
    """
    place, gone = entry[:-1], value_at(values, entry)
    entries, name = value_at(values, place), gone.get("id")
    values = _rearranged(values, place, [at for at in range(len(entries)) if at != entry[-1]])
    if sum(each.get("id") == name for each in entries) > 1:
        return values
    if place == SCENARIOS and len(entries) == 1:
        values = _put(values, TOPIC, {key: gone[key] for key in value_at(values, TOPIC)})
        return _put(values, (*ITEMS, ANY, "scenario"), "")
    if place == SCENARIOS:
        return _without(values, ITEMS, lambda item: item["scenario"] == name)
    if place == FORMS:
        return _without(values, (*ARMS, ANY, "stages"), lambda stage: stage.get("form") == name)
    if place == ARMS:
        return _without(values, CONTRASTS, lambda contrast: name in contrast.values())
    if pattern_of(place) in references.QUESTION_LISTS[:2]:
        names = ("design", "plan", "result_names")
        return _put(
            values, names, {key: each for key, each in value_at(values, names).items() if key != name}
        )
    return values


def of_kind(values: Values, entry: Place, kind: str) -> Values:
    """With an entry turned into another kind. What both kinds have is kept, and so are answers' labels."""
    old, new = value_at(values, entry), _blank(values, entry[:-1], kind)
    was, now = spec_at(values, entry).fields, spec_at(values, entry[:-1]).kinds[kind].fields
    new |= {key: old[key] for key in now if was.get(key) == now[key]}
    source, into = ([key for key in each if each[key].shape is Shape.ENTRIES] for each in (was, now))
    if source and into and source != into:
        inner = now[into[0]].kinds[""].blank()
        new[into[0]] = [
            inner | {key: each.get(key, f"option{number}") for key in inner if key in each or key == "id"}
            for number, each in enumerate(old[source[0]], 1)
        ]
    return _put(values, entry, new)
