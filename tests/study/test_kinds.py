import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from axle_desktop.records import events as ev
from axle_desktop.records.session import event_line
from axle_desktop.study import templates
from axle_desktop.study.forms import Questionnaire
from axle_desktop.study.kinds import KINDS, Questions

WORDS = templates.study("blank").text
ITEM = "Boil 👩🏽‍🚀 the water, 他们说 before you drink it."
OPTIONS = [{"id": "a", "label": "A"}, {"id": "b", "label": "B"}, {"id": "c", "label": "C", "other": True}]


def asked(*questions):
    named = [{"id": f"q{number}" if number else "q", **each} for number, each in enumerate(questions)]
    return Questionnaire(TypeAdapter(Questions).validate_python(named), {}, ITEM)


SCALE = {"kind": "scale", "points": [{}] * 3, "first": 0}
ONE = {"kind": "one", "options": OPTIONS}
SEVERAL = {"kind": "several", "options": [*OPTIONS, {"id": "d", "label": "D"}], "fewest": 2, "most": 3}
TEXT = {"kind": "text", "fewest_words": 2, "most_words": 4}
WHOLE = {"kind": "number", "minimum": -5, "maximum": 5_000}
DECIMAL = {"kind": "number", "decimals": True, "maximum": 2.5}
SPAN = {"kind": "span", "most": 1}
EVERY = [SCALE, ONE, SEVERAL, TEXT, WHOLE, DECIMAL, SPAN]


def test_every_kind_is_tested_here():
    assert {type(each) for each in asked(*EVERY).questions} == set(KINDS)


@given(st.sampled_from(EVERY), st.integers(), st.floats(0, 1))
def test_a_made_up_answer_has_no_gap_survives_storage_and_fills_its_columns(kind, seed, lean):
    page = asked(kind)
    [question] = page.questions
    answers = question.make_up(random.Random(seed), lean, ITEM)
    assert page.gap(answers, WORDS) is None
    label = ev.Labelled(item="x").with_answers(page.stored(answers))
    read = ev.Labelled.model_validate_json(event_line(label))
    assert read.answers == answers and page.misfit(read.answers) is None
    assert set(question.cells(read.answers, ITEM)) == {each.name for each in question.columns()}
    assert question.spelt(read.answers["q"], ITEM) and question.distance(answers["q"], read.answers["q"]) == 0


@pytest.mark.parametrize(
    ("kind", "answers", "gap"),
    [
        (SCALE, {"q": ""}, "Choose an answer to go on"),
        (SCALE | {"needs": "Rate it"}, {"q": ""}, "Rate it"),
        (ONE, {"q": "c", "q_other": " "}, "Say what you mean by your choice"),
        (SEVERAL, {"q": ()}, "Choose an answer to go on"),
        (SEVERAL, {"q": ("a",)}, "Choose at least 2"),
        (SEVERAL, {"q": ("a", "b", "c", "d")}, "Choose no more than 3"),
        (TEXT, {"q": "one"}, "Words still to write: 1"),
        (TEXT | {"optional": True}, {"q": "a b c d e f"}, "Words to take out: 2"),
        (WHOLE, {"q": "2.5"}, "Type a whole number"),
        (WHOLE, {"q": "-6"}, "The number must be -5 or more"),
        (DECIMAL, {"q": "2,6"}, "The number must be 2.5 or less"),
        *(
            (WHOLE, {"q": typed}, WORDS.questions.needs_plain_number)
            for typed in ("1,000", "1.000", "1e3", "nan", "two")
        ),
        (SPAN, {"q": ((0, 4), (10, 13))}, "Mark no more than 1 separate parts"),
    ],
)
def test_the_next_button_says_what_an_answer_lacks(kind, answers, gap):
    assert asked(kind).gap(answers, WORDS).words == gap


@pytest.mark.parametrize(
    ("kind", "answers", "stored"),
    [
        (SCALE, {"q": 0}, {"q": 0}),
        (SCALE, {"q": None}, {}),
        (SCALE | {"optional": True}, {"q": ""}, {}),
        (ONE, {"q": "a", "q_other": "typed, then thought better of"}, {"q": "a"}),
        (WHOLE, {"q": " ٤٢ "}, {"q": 42}),
        (WHOLE, {"q": "0"}, {"q": 0}),
        (DECIMAL, {"q": "−1,25"}, {"q": -1.25}),
        (DECIMAL, {"q": "0.125"}, {"q": 0.125}),
    ],
)
def test_what_is_stored(kind, answers, stored):
    assert asked(kind).gap(answers, WORDS) is None
    assert json.dumps(asked(kind).stored(answers)) == json.dumps(stored)


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        *((SCALE, {"q": value}) for value in (3, -1, "1", 1.0, ())),
        *((ONE, {"q": value}) for value in ("z", 1, ("a",))),
        (ONE, {"q": "a", "q_other": "words"}),
        (ONE, {"q_other": "words"}),
        *((SEVERAL, {"q": value}) for value in ("a", ("a", "a"), ("a", "z"), (), ((1, 2),))),
        (TEXT, {"q": 3}),
        (TEXT, {"another": "words"}),
        *((WHOLE, {"q": value}) for value in (10**30, 1.5, "3")),
        *(
            (SPAN, {"q": value})
            for value in ("a", ("a",), ((4, 4),), ((-1, 2),), ((0, 999),), ((5, 9), (0, 6)))
        ),
    ],
)
def test_a_stored_answer_that_the_question_could_not_give_is_refused(kind, answers):
    assert asked(kind).misfit(answers)


def test_a_hidden_questions_answer_is_not_needed_not_kept_and_shows_no_other():
    page = asked(
        ONE,
        ONE | {"shown_if": {"question": "q", "answers": ["a"]}},
        TEXT | {"shown_if": {"question": "q1", "answers": ["b"]}},
    )
    answers = {"q": "a", "q1": "b", "q2": "x"}
    assert page.gap(answers, WORDS).field == "q2"
    assert page.gap(answers | {"q": "b"}, WORDS) is None
    assert page.stored(answers | {"q": "b"}) == {"q": "b"}


def test_spans_count_code_points_and_neighbouring_words_make_one():
    [question] = asked(SPAN).questions
    spans = question.spans_of([0, 1, 2, 4, 5], ITEM)
    assert question.cells({"q": spans}, ITEM) == {
        "q": "0-13;21-23",
        "q_text": "Boil 👩🏽‍🚀 the … 他们",
        "q_share": 5 / 11,
    }
