"""The rules of editing, without a window."""

import random

import pytest

from axle_desktop.errors import BadInput
from axle_desktop.study import references, templates
from axle_desktop.study.changes import changes
from axle_desktop.study.fields import Shape, leaves
from axle_desktop.workflows import following, instrument, previewing
from axle_desktop.workflows.editing import Draft

ITEM_FORM = ("design", "labelling", "questions")
BEFORE = ("design", "forms", 0, "questions")
SCENARIOS = ("design", "scenarios")


def type_in(draft, place, text):
    for end in range(1, len(text) + 1):
        try:
            draft.set(place, text[:end])
        except BadInput:
            continue


@pytest.mark.parametrize("template", templates.NAMES)
def test_every_id_can_be_renamed_and_the_study_stays_sound(template):
    draft = Draft(study := templates.study(template))
    ids = [
        (place, old)
        for place, old in leaves(draft.values)
        if place[-1] == "id" and place[0] not in ("items", "languages")
    ]
    for number, (place, _) in enumerate(ids):
        draft.set(place, f"renamed{number}")
    assert draft.review().problems == []
    for place, old in ids:
        draft.set(place, old)
    assert draft.review().study.model_dump(exclude={"items"}) == study.model_dump(exclude={"items"})
    assert [each.expected_answers for each in draft.review().study.items] == [
        each.expected_answers for each in study.items
    ]


def test_every_reference_in_the_schema_is_picked_from_a_list():
    """A new `Reference` field needs a line in `references.LINKS`."""

    def found(node, definitions, pattern):
        node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        if node.get("maxLength") == 200:
            yield pattern[:-1] if pattern[-1] == references.ANY else pattern
        for key, inner in node.get("properties", {}).items():
            yield from found(inner, definitions, (*pattern, key))
        for inner in node.get("oneOf", ()):
            yield from found(inner, definitions, pattern)
        if "items" in node:
            yield from found(node["items"], definitions, (*pattern, references.ANY))

    schema = type(templates.study()).model_json_schema()
    patterns = set(found(schema, schema["$defs"], ()))
    assert len(patterns) > 10 and patterns <= {link.pattern for link in references.LINKS}


def test_an_id_typed_through_other_ids_takes_only_its_own_references():
    draft = Draft(templates.study())
    type_in(draft, (*SCENARIOS, 0, "id"), "Bus")
    assert [len(draft.review().study.pool(name)) for name in ("Bus", "B", "C")] == [10, 10, 10]
    draft.undo()
    assert not draft.changed


def test_a_condition_stays_with_its_point_when_a_scale_is_rearranged():
    draft, condition = Draft(templates.study("rumours")), (*BEFORE, 4, "shown_if")
    assert list(draft.choices((*condition, "question"))) == [
        "",
        "channels",
        "chat_frequency",
        "confidence_before",
    ]
    draft.set((*condition, "question"), "confidence_before")
    draft.set((*condition, "answers"), ["4"])
    draft.remove((*BEFORE, 3, "points", 0))
    draft.move((*BEFORE, 3, "points", 2), 0)
    draft.set((*BEFORE, 3, "first"), 0)
    assert (
        draft.get((*condition, "answers")) == ["0"] and draft.choices((*condition, "answers"))["0"] == "Very"
    )
    draft.remove((*BEFORE, 3, "points", 0))
    assert condition in [problem.place for problem in draft.review().errors]


def test_a_new_entrys_id_follows_its_name_until_it_is_saved():
    draft, question = Draft(templates.study("blank")), (*ITEM_FORM, 1)
    draft.add(ITEM_FORM, 1, "text")
    type_in(draft, (*question, "title"), "Rating")
    assert draft.get(question)["id"] == "rating_2"
    draft.set((*question, "title"), "Why so?")
    draft.mark_saved()
    draft.set((*question, "title"), "Reason")
    assert draft.get(question)["id"] == "why_so"


def test_the_first_scenario_takes_the_items_and_the_last_gives_them_back():
    draft = Draft(templates.study("rumours"))
    draft.add(SCENARIOS, 0)
    assert draft.review().problems == [] and draft.items_lost_with((*SCENARIOS, 0)) == 0
    draft.remove((*SCENARIOS, 0))
    assert not draft.changed


def lists(draft, place=("design",)):
    spec = draft.spec(place)
    if spec.shape is Shape.ENTRIES:
        yield place
    for key in range(len(draft.get(place))) if spec.shape is Shape.ENTRIES else spec.fields:
        yield from lists(draft, (*place, key))


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_can_be_checked_previewed_compared_and_undone(seed):
    rng, study = random.Random(seed), templates.study(list(templates.NAMES)[seed % 3])
    draft = Draft(study)
    for _ in range(25):
        place = rng.choice([*lists(draft), ("items",)])
        count, kinds = len(draft.get(place)), list(draft.spec(place).kinds)
        entry, edit = (*place, rng.randrange(count or 1)), rng.randrange(4) if count else 0
        if edit == 0:
            draft.add(place, entry[-1], rng.choice(kinds))
        elif edit == 1:
            draft.move(entry, rng.randrange(count))
        elif edit == 2 and "scale" in kinds:
            draft.change_kind(entry, rng.choice(kinds))
        else:
            draft.remove(entry)
        for leaf, _ in leaves(draft.values, place):
            draft.choices(leaf)
        if (review := draft.review()).study:
            assert bool(changes(study, review.study)) == draft.changed
            shown, _ = following.follow(review.study, entry, following.Spot())
            assert all(previewing.steps(shown, arm.id) for arm in shown.design.arms)
        if review.version:
            assert review.version.hash in instrument.html(review.version)
    last = draft.values
    while draft.can_undo:
        draft.undo()
    assert draft.values == study.model_dump(mode="json", exclude={"media"})
    while draft.can_redo:
        draft.redo()
    assert draft.values == last
