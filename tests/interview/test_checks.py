import pytest

from axle_desktop.interview.checks import Rules
from axle_desktop.study import templates
from tests.support.studies import translated
from tests.support.talk import MARKS

RULES = Rules(templates.study())
SAID = "I worked at the mill, and the Muslim families near the church were blamed when it shut."
EARLIER = ("Where else in your life have you seen that?",)


@pytest.mark.parametrize(
    "question",
    [
        "What do you remember of the day it shut?",
        "How, if at all, has your work shaped the way you see this?",
        "You mentioned “the mill”. What was a day there like?",
        "What do you remember of being there after it shut?",
    ],
)
def test_a_plain_question_passes(question):
    assert RULES.faults(question, SAID, EARLIER) == []


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        ("", "not one question"),
        ("Tell me more about the mill.", "not one question"),
        ("What was it like? Who was there?", "not one question"),
        ("That sounds hard. What was it like?", "remarks first"),
        ("What was it like" + " for one of you or another" * 4 + "?", "too long"),
        ("Who was your employer at the time?", "never ask"),
        ("Did your visa come into it?", "never ask"),
        ("What did your uncle say about it?", "from the examples"),
        ("Could you tell me more about a time when you were blamed?", "invents an occasion"),
        ("Could you tell me more about the last time it shut?", "invents an occasion"),
        ("What happened in 1984?", "invents a number"),
        ("You wrote “I hated the mill”. What was it like?", "misquotes"),
        ("What was <b>that</b> like for you?", "markup"),
        ("Where else in your life have you seen this?", "repeats"),
        ("What was it like and was it like that for you?", "stutters"),
        ("Has trying to speak up or say so shaped speaking up or saying so?", "stutters"),
        ("Has anyone joined protests or protests of other kinds?", "stutters"),
        (f"Is it so that {SAID[:-1]}?", "parrots"),
        ("¿Qué recuerdas de aquel día en el molino?", "another language"),
    ],
)
def test_a_broken_rule_is_named(question, fault):
    assert fault in RULES.faults(question, SAID, EARLIER)


@pytest.mark.parametrize(
    ("code", "question"),
    [
        ("en", "What was it like to live without documents?"),
        ("en", "Do you remember a conversation with family or friends about how you came to Canada?"),
        ("es", "¿Recuerda cómo llegó a este país?"),
        ("es", "¿Ha cambiado algo por haber vivido sin documentos?"),
        ("es", "¿Alguna vez le han pedido los papeles?"),
        ("fr", "Vous a-t-on déjà demandé les papiers ?"),
        ("pt", "Alguma vez lhe pediram os documentos?"),
        ("sw", "Je, umewahi kuishi bila nyaraka?"),
        ("ar", "هل سبق أن عشت بلا وثائق؟"),
    ],
)
def test_no_language_asks_about_a_persons_papers(code, question):
    study = templates.study()
    if code != "en":
        study = translated(study, code)
    assert "never ask" in Rules(study).faults(question, question)


@pytest.mark.parametrize("marks", MARKS)
def test_what_a_person_only_quoted_stays_in_quotation_marks(marks):
    said = "They wouldn't serve {}benefit tourists{}, and said {}no{} to us.".format(*marks * 2)
    adopted = "Have you ever talked with anyone about benefit tourists?"
    assert RULES.faults(adopted, said) == ["adopts a quotation"]
    assert RULES.faults("Have you ever heard anyone else say “benefit tourists”?", said) == []
    assert RULES.faults("Has there been a time when you said no?", said) == []
    assert RULES.faults(adopted, f"{said} I met benefit tourists later.") == []


@pytest.mark.parametrize("marks", MARKS)
def test_a_quotation_may_hold_an_apostrophe(marks):
    said = "He shouted {}you don't belong{} at us.".format(*marks)
    assert RULES.faults("Was there a day when you knew you don't belong?", said) == ["adopts a quotation"]


@pytest.mark.parametrize("marks", MARKS)
def test_a_question_quotes_only_what_was_said(marks):
    question = "You wrote {}{words}{}. What was a day there like?"
    assert RULES.faults(question.format(*marks, words="the mill"), SAID) == []
    assert RULES.faults(question.format(*marks, words="I didn't like the mill"), SAID) == ["misquotes"]


def test_apostrophes_make_no_quotation():
    assert RULES.faults("What's one thing you'd tell of the families' days in the mill?", SAID) == []
