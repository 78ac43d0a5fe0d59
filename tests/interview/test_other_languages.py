"""Questions outside English, where the model doubts nearly all that it writes."""

from contextlib import closing

import pytest

from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.interview.questions import Questioner
from axle_desktop.records.session import Turn
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from tests.support.studies import translated
from tests.support.talk import ScriptedModel, turn

SPANISH = translated(templates.study(), "es")
ANSWER = "Me recordó una reunión en el molino, donde todos gritaban y nadie escuchaba a los inquilinos."
LATER = "Al final cerraron las puertas y nos fuimos a casa sin votar nada."
GOOD = "¿Podría contarme más sobre esa reunión?"


def asked_after(turns, question, sure):
    """What is asked if the model writes `question`, and finds with the chance `sure` that it presumes."""
    questioner, model = (
        Questioner(SPANISH, "A"),
        ScriptedModel(question, verdicts={question: "no"}, sure=sure),
    )
    return questioner.worded(questioner.situation(turns, model.complete), model.complete)


@pytest.mark.parametrize(
    ("question", "sure", "kept"),
    [
        (GOOD, 0.9, True),
        (GOOD, 0.99, False),
        ("¿Qué recuerda de esa reunión?", 0.5, False),
        ("¿Qué recuerda de esa reunión?", 0.3, True),
    ],
)
def test_a_doubted_first_question_stands_only_if_it_begins_safely(question, sure, kept):
    asked = asked_after([turn(ANSWER)], question, sure)
    assert (asked.text == question, asked.source == "scripted") == (kept, not kept)


def test_a_safe_beginning_doesnt_excuse_a_second_try():
    questioner = Questioner(SPANISH, "A")
    model = ScriptedModel("Qué bien.", GOOD, verdicts={GOOD: "no"}, sure=0.9)
    asked = questioner.worded(questioner.situation([turn(ANSWER)], model.complete), model.complete)
    assert asked.source == "scripted"
    assert any(GOOD in request.message for request in model.requests)


@pytest.mark.parametrize(("sure", "kept"), [(0.5, False), (0.3, True)])
def test_a_safe_beginning_doesnt_excuse_a_later_question(sure, kept):
    turns = [turn(ANSWER, move) for move in (Move.OPEN, Move.ANCHOR, Move.BROADEN, Move.BROADEN)]
    question = f"{SPANISH.interview.moves.integrate.first_words[0]} el molino?"
    asked = asked_after(turns, question, sure)
    assert (asked.move, asked.text == question) == (Move.INTEGRATE, kept)


def sent(model, drafts):
    """The reply to the last draft and a few more words, and what the model wrote after Send."""
    with closing(Interviewer(SPANISH, "A", model)) as interviewer:
        for draft in drafts:
            interviewer.typing((), interviewer.opening(), draft)
            assert interviewer.wait_idle(60)
        model.requests.clear()
        reply = interviewer.reply([Turn(interviewer.opening(), f"{drafts[-1]} Fue triste.")])
        return reply, [each for each in model.requests if each.until and "Fue triste" in each.message]


def test_when_every_try_at_a_draft_has_failed_nothing_is_written_after_send():
    reply, written = sent(ScriptedModel("Qué bien."), [ANSWER])
    assert (reply.source, written) == ("scripted", [])


def test_a_question_that_still_fits_isnt_displaced_by_a_later_scripted_one():
    model = ScriptedModel(lambda message: "Qué bien." if "puertas" in message else GOOD)
    reply, _ = sent(model, [ANSWER, f"{ANSWER} {LATER}"])
    assert reply.text == GOOD
