import copy

import pytest
from axle_desktop.study.check import check
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.study import folder, templates
from axle_desktop.study.changes import Change, changes
from axle_desktop.study.fields import leaves, value_at
from axle_desktop.study.problems import Level
from axle_desktop.study.reading import mend
from tests.support.studies import edited, rewrite

BUILT_IN = templates.study()
SCENARIO = ("design", "scenarios", 1)


@pytest.mark.parametrize(
    ("place", "value", "level", "cause"),
    [
        (("text", "consent", "body"), "About your Identity.", Level.WARNING, "identity framing"),
        (("text", "common", "window_title"), "Lived experience", Level.WARNING, "identity framing"),
        (("text", "introduction", "control"), "{items} on positionality", Level.WARNING, "identity framing"),
        (("text", "stop", "keep"), " ", Level.ERROR, "is empty"),
        (("text", "items", "title"), "{number} of {total} {name}", Level.ERROR, "unknown placeholder {name}"),
        (("text", "items", "title"), "Post {number}", Level.WARNING, "lacks the placeholder {total}"),
        ((*SCENARIO, "vignette"), "word " * 79, Level.WARNING, "79 words"),
        ((*SCENARIO, "vignette"), "字" * 151, Level.WARNING, "151 words"),
        ((*SCENARIO, "screener"), "", Level.ERROR, "no screener"),
        ((*SCENARIO, "opening_question"), "Tell me.", Level.WARNING, "no question mark"),
        ((*SCENARIO, "axis_order"), ["weather"], Level.ERROR, "no axis"),
        (("design", "targets", 1, "id"), "no_one", Level.ERROR, "Duplicate id"),
        (("design", "harm", 1, "label"), "", Level.ERROR, "no label"),
        (("items", 5, "id"), "a01", Level.ERROR, "Duplicate id"),
        (("items", 5, "scenario"), "Z", Level.ERROR, "unknown scenario Z"),
        (("items", 5, "text"), BUILT_IN.items[0].text, Level.WARNING, "text of an earlier item"),
        (("items", 5, "text"), "???? ??? ?????", Level.WARNING, "garbled"),
        (("items", 5, "text"), "cafÃ©", Level.WARNING, "garbled"),
        (("items", 5, "domain"), "Imm.", Level.WARNING, "Spell them alike"),
        (("items", 5, "criteria"), ["C1", "C4"], Level.WARNING, "C2, C3"),
        (("interview", "closing"), "Anything else?", Level.ERROR, "asks nothing"),
        (("prompts", "ancor"), "Ask.", Level.WARNING, "No prompt is called"),
    ],
)
def test_each_fault_is_found_at_its_place(place, value, level, cause):
    [problem] = check(edited({place: value}), BUILT_IN)
    assert (problem.place, problem.level) == (place, level) and cause in problem.message


@pytest.mark.parametrize(
    "change",
    [
        {(*SCENARIO, "vignette"): "word " * 80, ("design", "scenarios", 0, "vignette"): "word " * 150},
        {(*SCENARIO, "opening_question"): "ماذا لفت نظرك؟"},
        {("text", "introduction", "elicitation"): "Your identity, then {items} posts."},
        {("design", "arms"): ["elicitation"], ("text", "consent", "body"): "About your identity."},
        {("design", "arms"): ["control"], (*SCENARIO, "vignette"): "", ("interview", "closing"): ""},
    ],
)
def test_what_is_sound_is_left_alone(change):
    assert check(edited(change), BUILT_IN) == []


def test_a_scenario_needs_items():
    study = edited({("items",): [item.model_dump() for item in BUILT_IN.items if item.scenario != "B"]})
    assert [(problem.place, problem.level) for problem in check(study, BUILT_IN)] == [(SCENARIO, Level.ERROR)]


def test_another_language_is_told_what_is_still_in_english():
    study = edited({("design", "language"): "ar", ("text", "consent", "accept"): "ابدأ"})
    said = " ".join(problem.message for problem in check(study, BUILT_IN))
    assert "right_to_left" in said and "consent.refuse" in said and "signals.distress" in said
    assert "consent.accept" not in said


def test_no_mistake_hides_another_and_each_has_its_file_and_row(study_folder):
    design, text, interview = (study_folder / f"{name}.toml" for name in ("study", "text", "interview"))
    expected = [
        ("interview.toml", rewrite(interview, "tries = 3", "tries = “3”"), "isn't valid TOML"),
        ("items.csv", rewrite(study_folder / "items.csv", "A03,A,", "A03,Q,"), "unknown scenario"),
        ("items.csv", rewrite(study_folder / "items.csv", "B01,", ","), "id is empty"),
        ("study.toml", rewrite(design, "cards = 3", "cards = 0"), "limits.cards must be 1 or more"),
        ("study.toml", rewrite(design, "live_narrative", "live_narative"), "isn't a setting"),
        ("study.toml", rewrite(design, 'theme = "religion"', "theme = 7"), "must be text"),
        ("study.toml", rewrite(design, 'id = "unclear"', 'id = "gender"'), "Duplicate id"),
        ("text.toml", rewrite(text, 'erase_title = "Erase everything?"', 'erase_title = ""'), "is empty"),
    ]
    reading = folder.read(study_folder)
    assert reading.study is None
    assert [(problem.file, problem.row) for problem in reading.problems] == [each[:2] for each in expected]
    assert all(each[2] in problem.message for problem, each in zip(reading.problems, expected, strict=True))


_PLACES = sorted(
    {
        place[:end]
        for place, _ in leaves(BUILT_IN.model_dump(mode="json"))
        for end in range(2, len(place) + 1)
    },
    key=str,
)


@given(st.sampled_from(_PLACES), st.sampled_from([-1, 1.5, "x" * 30_000, [[]], {"a": 1}, [{"a": 1}]]))
def test_a_value_of_any_wrong_kind_is_reported_at_its_place(place, value):
    values, base = BUILT_IN.model_dump(mode="json"), BUILT_IN.model_dump(mode="json")
    value_at(values, place[:-1])[place[-1]] = copy.deepcopy(value)
    _, problems = mend(values, base)
    assert problems or (place, value) == (("interview", "temperature"), 1.5)
    assert all(problem.place[: len(place)] == place for problem in problems)


def test_changes_are_named_by_id_not_by_position():
    items = [item.model_dump() for item in BUILT_IN.items]
    items[3]["text"] = "New words."
    words = [*BUILT_IN.text.checks.identity_words, "roots"]
    new = edited(
        {("items",): items[1:], ("design", "limits", "cards"): 2, ("text", "checks", "identity_words"): words}
    )
    found = changes(BUILT_IN, new)
    assert [change.name for change in found] == [
        "Limits › Cards",
        "Checks › Identity words",
        "Items › A01",
        "Items › A04 › Text",
    ]
    assert found[1] == Change("Checks › Identity words", "", "roots")
    assert (found[3].before, found[3].after) == (BUILT_IN.items[3].text, "New words.")
    swapped = edited({("items",): [item.model_dump() for item in reversed(BUILT_IN.items)]})
    assert [change.name for change in changes(BUILT_IN, swapped)] == ["Items › Order"]


def test_how_an_accent_is_stored_changes_nothing():
    composed, apart = (edited({("items", 0, "text"): text}) for text in ("caf\u00e9", "cafe\u0301"))
    assert composed == apart
