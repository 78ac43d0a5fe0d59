import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axle_desktop.study import folder, templates
from axle_desktop.study.checks import check
from axle_desktop.study.places import strings, value_at
from axle_desktop.study.problems import Level
from axle_desktop.study.reading import mend
from tests.support.studies import edited, rewrite
from tests.support.vaults import amended

BUILT_IN, RUMOURS = templates.study(), templates.study("rumours")
SCENARIO = ("design", "scenarios", 1)
ASKED, BEFORE = ("design", "labelling", "questions"), ("design", "forms", 0, "questions")
ARMS, PLAN = ("design", "arms"), ("design", "plan")


@pytest.mark.parametrize(
    ("place", "value", "level", "cause"),
    [
        (("text", "consent", "body"), "About your Identity.", Level.WARNING, "identity framing"),
        (("text", "common", "window_title"), "Lived experience", Level.WARNING, "identity framing"),
        ((*ARMS, 1, "stages", 0, "body"), "{items} on positionality", Level.WARNING, "identity framing"),
        (("text", "stop", "keep"), " ", Level.ERROR, "is empty"),
        (("text", "items", "title"), "{number} of {total} {name}", Level.ERROR, "unknown placeholder {name}"),
        (("text", "items", "title"), "Post {number}", Level.WARNING, "lacks the placeholder {total}"),
        ((*SCENARIO, "vignette"), "word " * 79, Level.WARNING, "79 words"),
        ((*SCENARIO, "vignette"), "字" * 151, Level.WARNING, "151 words"),
        ((*SCENARIO, "screener"), "", Level.ERROR, "no screener"),
        ((*SCENARIO, "opening_question"), "Tell me.", Level.WARNING, "no question mark"),
        ((*SCENARIO, "axis_order"), ["weather"], Level.ERROR, "no axis"),
        ((*ASKED, 1, "options", 1, "id"), "no_one", Level.ERROR, "two options with the id"),
        ((*ASKED, 1, "options", 1, "label"), "", Level.ERROR, "no label"),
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
    [problem] = check(edited({place: value}))
    assert (problem.place, problem.level) == (place, level) and cause in problem.message


@pytest.mark.parametrize(
    "change",
    [
        {(*SCENARIO, "vignette"): "word " * 80, ("design", "scenarios", 0, "vignette"): "word " * 150},
        {(*SCENARIO, "opening_question"): "ماذا لفت نظرك؟"},
        {(*ARMS, 0, "stages", 0, "body"): "Your identity, then {items} posts."},
        {(*SCENARIO, "vignette"): ""},
    ],
)
def test_what_is_sound_is_left_alone(change):
    assert check(edited(change)) == []


@pytest.mark.parametrize(
    ("arm", "change"),
    [
        ("elicitation", {("text", "consent", "body"): "About your identity."}),
        ("control", {(*SCENARIO, "opening_question"): "", ("interview", "closing"): ""}),
    ],
)
def test_what_only_a_missing_arm_needs_is_not_asked_for(arm, change):
    assert check(edited(change, amended(arms=[arm]))) == []


def after(question, *answers):
    return {"question": question, "answers": answers}


@pytest.mark.parametrize(
    ("place", "value", "causes"),
    [
        ((*ASKED, 3, "id"), "Comments", ["Duplicate id", "Comments", "Rename"]),
        ((*ASKED, 3, "id"), "story", ["Duplicate id", "story"]),
        ((*ASKED, 3, "id"), "why_words", ["why", "both need the column"]),
        ((*ASKED, 3, "id"), "position", ["position", "axle uses"]),
        ((*ASKED, 3, "id"), "a claim", ["only letters"]),
        ((*ASKED, 3, "prompt"), "", ["claim", "no prompt"]),
        ((*ASKED, 2, "fewest"), 7, ["reasons", "more choices than it allows"]),
        ((*ASKED, 4, "most_words"), 2, ["why", "fewer words"]),
        ((*BEFORE, 0, "maximum"), -1, ["years_volunteering", "no number"]),
        ((*BEFORE, 3, "points"), [{}], ["confidence_before", "at least 2 points"]),
        ((*BEFORE, 0), {"kind": "span", "id": "part", "prompt": "Mark it."}, ["part", "passage of its own"]),
        ((*ASKED, 0, "shown_if"), after("forward", "yes"), ["believable", "isn't asked before it", "Move"]),
        ((*ASKED, 0, "shown_if"), after("checking_after", 1), ["believable", "isn't asked before it"]),
        ((*BEFORE, 0, "shown_if"), after("forward", "yes"), ["years_volunteering", "isn't asked before it"]),
        ((*ASKED, 1, "shown_if"), after("forward", "yes"), ["forward", "isn't asked before it"]),
        ((*ASKED, 1, "shown_if"), after("trust", "yes"), ["forward", "no such question", "remove"]),
        ((*ASKED, 1, "shown_if"), after("believable", 8), ["forward", "no answer “8”", "1, 2, 3"]),
        ((*ASKED, 1, "shown_if"), after("believable"), ["forward", "names no answer"]),
        ((*ASKED, 1, "shown_if"), after("years_volunteering", 3), ["forward", "no fixed answers"]),
        ((*ARMS, 2, "stages"), [], ["control", "no stage", "Add one"]),
        ((*ARMS, 2, "stages", 1, "form"), "earlier", ["control", "unknown form", "before, after"]),
        ((*ARMS, 2, "stages", 0), {"kind": "reflexivity"}, ["control", "Put the items before it"]),
        ((*ARMS, 2, "stages", 3), {"kind": "items"}, ["control", "repeats"]),
        ((*ARMS, 2, "stages", 0, "id"), "debrief", ["control", "the app uses"]),
        ((*ARMS, 2, "stages", 0, "body"), "Hello, {name}", ["unknown placeholder {name}"]),
        ((*ARMS, 1, "stages", 4), {"kind": "interview"}, ["story", "Keep one"]),
        ((*ARMS, 1, "stages", 2, "prompt"), "", ["story", "Write its prompt"]),
        (("design", "reflexivity", "compare"), "why", ["compare", "believable, forward, reasons, claim"]),
        (("design", "topic", "opening_question"), "", ["no opening question"]),
        ((*PLAN, "outcomes"), ["trust"], ["no such outcome", "believable"]),
        ((*PLAN, "contrasts", 0, "first"), "talk", ["talk", "no arm"]),
        (("design", "labelling", "per_person"), 61, ["61 items", "only 60", "lower the number"]),
        (("design", "labelling", "attention_checks"), 4, ["4 attention checks", "has 3"]),
        (("items", 60, "expected"), "believable=9", ["check1", "no answer “9”"]),
        (("items", 60, "expected"), "", ["check1", "expects no answer"]),
        (("items", 0, "scenario"), "A", ["M01", "unknown scenario A"]),
    ],
)
def test_a_fault_in_the_instrument_is_named_with_its_file_row_and_remedy(place, value, causes, tmp_path):
    folder.save(edited({place: value}, RUMOURS), tmp_path)
    [problem, *_] = [each for each in folder.read(tmp_path).problems if causes[-1] in each.message]
    assert problem.level is Level.ERROR and all(cause in problem.message for cause in causes)
    assert problem.file == ("items.csv" if place[0] == "items" else "study.toml") and problem.row


def test_a_question_may_depend_on_an_earlier_one_on_its_own_page_or_on_an_earlier_form():
    conditions = {
        (*ASKED, 1, "shown_if"): after("believable", 6, 7),
        (*ASKED, 2, "shown_if"): after("channels", "chat"),
    }
    assert check(edited(conditions, RUMOURS)) == []


def test_a_scenario_needs_items():
    study = edited({("items",): [item.model_dump() for item in BUILT_IN.items if item.scenario != "B"]})
    assert [(problem.place, problem.level) for problem in check(study)] == [(SCENARIO, Level.ERROR)]


def test_another_language_is_told_what_is_still_in_english():
    study = edited({("design", "language"): "fa", ("text", "consent", "accept"): "شروع"})
    said = " ".join(problem.message for problem in check(study))
    assert "right_to_left" in said and "consent.refuse" in said and "no distress list" in said
    assert "consent.accept" not in said


def test_no_mistake_hides_another_and_each_has_its_file_and_row(study_folder):
    design, text, interview = (study_folder / f"{name}.toml" for name in ("study", "text", "interview"))
    expected = [
        ("interview.toml", rewrite(interview, "tries = 3", "tries = “3”"), "isn't valid TOML"),
        ("items.csv", rewrite(study_folder / "items.csv", "A03,A,", "A03,Q,"), "unknown scenario"),
        ("items.csv", rewrite(study_folder / "items.csv", "B01,", ","), "id is empty"),
        ("study.toml", rewrite(design, "live_narrative", "live_narative"), "isn't a setting"),
        ("study.toml", rewrite(design, 'theme = "religion"', "theme = 7"), "must be text"),
        ("study.toml", rewrite(design, 'kind = "reflexivity"', 'kind = "reflect"') - 1, "unknown kind"),
        ("study.toml", rewrite(design, 'id = "description"', 'id = "duration"'), "Duplicate id"),
        ("study.toml", rewrite(design, "cards = 3", "cards = 0"), "reflexivity.cards must be 1 or more"),
        ("text.toml", rewrite(text, 'erase_title = "Erase everything?"', 'erase_title = ""'), "is empty"),
    ]
    reading = folder.read(study_folder)
    assert reading.study is None
    assert [(problem.file, problem.row) for problem in reading.problems] == [each[:2] for each in expected]
    assert all(each[2] in problem.message for problem, each in zip(reading.problems, expected, strict=True))


_VALUES = {name: templates.study(name).model_dump(mode="json") for name in ("axle", "rumours")}
_PLACES = sorted(
    {
        (name, place[:end])
        for name, values in _VALUES.items()
        for place, _ in strings(values)
        for end in range(2, len(place) + 1)
        if place[0] == "design" or all(key in (0, "answers") or isinstance(key, str) for key in place[:end])
    },
    key=str,
)


@settings(max_examples=200)
@given(st.sampled_from(_PLACES), st.sampled_from([-1.5, "x" * 30_000, [[]], {"a": [1]}, [{"a": 1}]]))
def test_a_value_of_any_wrong_kind_is_reported_at_its_place_and_the_checks_still_run(where, value):
    name, place = where
    values = copy.deepcopy(_VALUES[name])
    value_at(values, place[:-1])[place[-1]] = copy.deepcopy(value)
    study, problems = mend(values)
    assert problems + check(study) or "answers" in place
    within = place[:-1] if place[-1] == "kind" else place
    assert all(problem.place[: len(within)] == within for problem in problems)


def test_how_an_accent_is_stored_changes_nothing():
    composed, apart = (edited({("items", 0, "text"): text}) for text in ("caf\u00e9", "cafe\u0301"))
    assert composed == apart


def test_a_study_that_is_worded_to_correct_its_items_needs_a_correction():
    def warned(study):
        return any("no item has a correction" in each.message for each in check(study))

    bare = tuple(item.model_copy(update={"correction": ""}) for item in RUMOURS.items)
    assert warned(RUMOURS.model_copy(update={"items": bare})) and not warned(BUILT_IN)
