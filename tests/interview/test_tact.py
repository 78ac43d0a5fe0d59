"""No question says an insult back, whoever first said it."""

from contextlib import closing

import pytest

from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.interview.questions import Questioner
from axle_desktop.llm.model import Completion, Lane
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from tests.support.studies import translated
from tests.support.talk import ScriptedModel, hold, turn

STUDY = templates.study()
ANSWER = "The town is full of layabouts now, and I stopped taking my children to the market because of them."
BEGUN, BEGUN_AGAIN, _ = STUDY.interview.moves.anchor.first_words
RUDE, CIVIL = f"{BEGUN} the layabouts?", f"{BEGUN_AGAIN} the market?"
SLANG = {"layabouts": "slang"}


def asked(complete, answer=ANSWER, study=STUDY):
    questioner = Questioner(study, "A")
    return questioner.worded(questioner.situation([turn(answer)], complete), complete)


def judged(model):
    """What the check was asked about, its own tests aside."""
    cases = (each.message for each in model.requests if each.lane is Lane.TACT)
    return [case for case in cases if ("tact", case) not in model.known]


@pytest.mark.parametrize("seconds_a_character", [None, 0.05])
@pytest.mark.parametrize(
    ("second", "reply"),
    [("the market?", CIVIL), ("those layabouts?", "")],
)
def test_another_question_or_the_script_stands_in_for_an_insulting_one(seconds_a_character, second, reply):
    def write(_):
        begun = model.requests[-1].opening.rpartition("\n")[2]
        return RUDE if begun == BEGUN else f"{begun} {second}"

    model = ScriptedModel(write, verdicts=SLANG)
    with closing(Interviewer(STUDY, "A", model)) as interviewer:
        turns, [question] = hold(interviewer, [ANSWER], seconds_a_character)
        assert question.text == (reply or STUDY.interview.moves.anchor.scripted[0])
        assert [each.text for each in interviewer.narrative(turns).sentences] == [ANSWER]


def test_only_the_models_own_words_are_judged_and_only_if_they_name_something():
    model = ScriptedModel(RUDE, f"{BEGUN_AGAIN} that?", verdicts=SLANG)
    assert asked(model.complete).text == f"{BEGUN_AGAIN} that?"
    assert judged(model) == ["the layabouts"]


@pytest.mark.parametrize(("chances", "kept"), [((0.3, 0.7), True), ((0.1, 0.9), False), ((), False)])
def test_a_doubt_costs_no_question_but_a_missing_verdict_does(chances, kept):
    model = ScriptedModel(CIVIL)

    def complete(request):
        return Completion(chances=chances) if request.message == "the market" else model.complete(request)

    assert (asked(complete).text == CIVIL) is kept


def test_a_question_that_is_put_more_simply_is_judged_too():
    simpler = "What do you remember of the layabouts?"
    for verdicts, source in (({}, "model"), (SLANG, "scripted")):
        question = asked(ScriptedModel(simpler, verdicts=verdicts).complete, "What do you mean?")
        assert (question.move, question.source) == (Move.REPAIR, source)


def test_so_is_one_in_another_language():
    study = translated(STUDY, "es")
    answer = "El barrio está lleno de gandules, y por eso ya no llevo a mis hijos al mercado los sábados."
    rude = f"{study.interview.moves.anchor.first_words[0]} los gandules?"
    for verdicts, source in (({}, "model"), ({"gandules": "slang"}, "scripted")):
        model = ScriptedModel(rude, verdicts=verdicts, knows=study)
        assert asked(model.complete, answer, study).source == source


def test_a_model_that_fails_the_test_isnt_asked_and_the_list_stands_alone():
    model = ScriptedModel(f"{BEGUN} the vermin?", CIVIL, verdicts={"market": "slang"}, able=False)
    assert asked(model.complete, ANSWER.replace("layabouts", "vermin")).text == CIVIL
    assert "the market" not in judged(model)


def test_a_model_that_leans_to_slang_whatever_the_words_costs_no_question():
    model = ScriptedModel(CIVIL)

    def complete(request):
        if request.lane is not Lane.TACT:
            return model.complete(request)
        return Completion(chances=(0.1, 0.9) if request.message == "the market" else (0.4, 0.6))

    assert asked(complete).text == CIVIL
