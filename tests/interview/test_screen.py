"""The quick verdict that comes before the next question."""

import pytest

from axle_desktop.interview.narrative import Narrator
from axle_desktop.interview.questions import Questioner
from axle_desktop.llm.model import Completion, Lane
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from tests.support.studies import translated
from tests.support.talk import ScriptedModel, turn

STUDY = templates.study()
STORY = "I was in foster care from the age of six, and moved house nine times before I left school"


def outcome(answer, screened, verdicts=None, study=STUDY):
    """Where the talk stands, and the lanes that judged the answer. `screened` gives the screen's chances."""
    model, lanes = ScriptedModel(verdicts=verdicts, knows=study), set()

    def complete(request):
        if request.choices and request.message in answer:
            lanes.add(request.lane)
            if request.lane is Lane.SCREEN:
                return Completion(chances=screened(request.message))
        return model.complete(request)

    situation = Questioner(study, "A").situation([turn(answer)], complete)
    judged = set(lanes)
    return situation, judged, Narrator(study).retell(turn(answer), complete)


@pytest.mark.parametrize(
    ("chances", "lanes"),
    [
        ((0.7, 0.2, 0.1), {Lane.SCREEN}),
        ((0.5, 0.4, 0.1), {Lane.SCREEN, Lane.KIND}),
        ((), {Lane.SCREEN, Lane.KIND}),
    ],
)
def test_only_a_doubtful_sentence_is_heard_twice(chances, lanes):
    situation, judged, _ = outcome(STORY, lambda _: chances)
    assert (situation.plan.move, situation.subject, judged) == (Move.ANCHOR, STORY, lanes)


@pytest.mark.parametrize(
    "answer",
    [
        "I was in foster care from the age of six, but that stays private.",
        f"{STORY}, but that stays private.",
        f"No, {STORY}, but that stays private. These days I work in a bakery near the station.",
    ],
)
def test_a_story_that_ends_in_a_refusal_is_kept_and_not_asked_about(answer):
    situation, _, retold = outcome(answer, lambda said: (0.1, 0.9, 0) if "private" in said else (1, 0, 0))
    assert (situation.plan.move, situation.subject) == (Move.BROADEN, "")
    assert " ".join(each.said for each in retold if not each.left_out) == answer


@pytest.mark.parametrize(
    ("answer", "verdicts", "move"),
    [
        ("You have lost me there, I can't follow.", {"lost me there": "confused"}, Move.REPAIR),
        ("Not really.", {}, Move.REPAIR),
        (f"{STORY}. Nobody called.", {}, Move.ANCHOR),
    ],
)
def test_puzzlement_a_bare_no_and_a_scrap_of_a_story_are_no_refusals(answer, verdicts, move):
    situation, _, _ = outcome(answer, lambda said: (1, 0, 0) if STORY in said else (0, 1, 0), verdicts)
    assert situation.plan.move == move


def test_a_listed_refusal_counts_though_the_screen_passes_it():
    situation, _, _ = outcome(f"{STORY}. No comment.", lambda _: (1, 0, 0))
    assert situation.subject == ""


def test_a_model_that_fails_the_screens_test_hears_every_sentence_closely():
    model = ScriptedModel(verdicts={"foster": "refusal"})
    model.known = {key: right for key, right in model.known.items() if key[0] != Lane.SCREEN.value}
    assert Questioner(STUDY, "A").situation([turn(STORY)], model.complete).subject == ""
    assert {each.lane for each in model.requests if each.message == STORY} == {Lane.KIND}


def test_no_other_language_is_screened():
    answer = "Viví en un centro de acogida desde los seis años, y me mudé nueve veces."
    _, judged, _ = outcome(answer, lambda _: (1, 0, 0), study=translated(STUDY, "es"))
    assert judged == {Lane.KIND}
