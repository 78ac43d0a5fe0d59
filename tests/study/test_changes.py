import pytest

from axle_desktop.study import templates
from axle_desktop.study.changes import Change, changes, warnings
from axle_desktop.workflows.editing import Draft
from tests.support.studies import edited

BUILT_IN, RUMOURS = templates.study(), templates.study("rumours")
BEFORE = ("design", "forms", 0, "questions")


def test_changes_are_named_by_id_not_by_position():
    items = [item.model_dump() for item in BUILT_IN.items]
    items[3]["text"] = "New words."
    words = [*BUILT_IN.text.checks.identity_words, "roots"]
    cards, identity = ("design", "reflexivity", "cards"), ("text", "checks", "identity_words")
    found = changes(BUILT_IN, edited({("items",): items[1:], cards: 2, identity: words}))
    assert [change.name for change in found] == [
        "Reflexivity › Cards",
        "Checks › Identity words",
        "Items › A01",
        "Items › A04 › Text",
    ]
    assert found[1] == Change("Checks › Identity words", "", "roots")
    assert (found[3].before, found[3].after) == (BUILT_IN.items[3].text, "New words.")
    swapped = edited({("items",): [item.model_dump() for item in reversed(BUILT_IN.items)]})
    assert [change.name for change in changes(BUILT_IN, swapped)] == ["Items › Order"]


def test_stages_and_kinds_are_named_in_words():
    draft = Draft(RUMOURS)
    draft.remove(("design", "arms", 0, "stages", 4))
    draft.change_kind((*BEFORE, 2), "several")
    found = changes(RUMOURS, draft.review().study)
    assert found[:2] == [
        Change("Arms › interview › Stages › reflexivity", "reflexivity", ""),
        Change("Forms › before › Questions › chat_frequency › Kind", "One choice", "Several choices"),
    ]


@pytest.mark.parametrize(
    ("edit", "apart"),
    [
        (lambda draft: draft.change_kind((*BEFORE, 2), "several"), "chat_frequency) is of another kind"),
        (lambda draft: draft.remove((*BEFORE, 3, "points", 0)), "confidence_before) takes other answers"),
        (lambda draft: draft.add((*BEFORE, 1, "options"), 0), "channels) takes other answers"),
        (lambda draft: draft.set((*BEFORE, 0, "id"), "years"), "years_volunteering) is gone"),
        (lambda draft: draft.set((*BEFORE, 1, "options", 0, "label"), "Chats"), ""),
        (lambda draft: draft.move((*BEFORE, 1, "options", 0), 1), ""),
    ],
)
def test_a_question_that_will_be_analysed_apart_is_warned_of(edit, apart):
    edit(draft := Draft(RUMOURS))
    told = [each for each in warnings(RUMOURS, draft.review().study) if "lacks a translation" not in each]
    assert len(told) == bool(apart) and all(apart in each and "analysed apart" in each for each in told)
