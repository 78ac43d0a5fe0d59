import pytest

from axle_desktop.interview.grounding import Grounding
from axle_desktop.interview.script import Script
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from tests.support.studies import translated
from tests.support.talk import ScriptedModel, turn

STUDY = templates.study()
MOMENT = STUDY.interview.moves.anchor.first_words[0]
GROWING_UP = STUDY.interview.axes[0].first_words[0]
SHAPED = STUDY.interview.moves.integrate.first_words[0]
MILL = "I loved working at the mill, and the familys near the church were blamed when it shut."


def holds(question, *turns, study=STUDY):
    situation = Script(study, "B").situation(turns, ScriptedModel().complete)
    return Grounding(study, "B").holds(question, situation)


@pytest.mark.parametrize(
    ("question", "answers", "kept"),
    [
        (f"{MOMENT} loving your work, or blaming families for shutting it, unfairly?", 1, True),
        (f"{MOMENT} the mill burning?", 1, True),
        (f"{MOMENT} losing your pension?", 1, False),
        (f"{GROWING_UP} losing a pension?", 2, True),
        (f"{GROWING_UP} losing a pension in a strike?", 2, False),
        ("Who else lost a pension in the strike?", 1, True),
    ],
)
def test_first_words_are_followed_by_few_of_the_models_own(question, answers, kept):
    assert holds(question, *[turn(MILL)] * answers) is kept


@pytest.mark.parametrize(
    ("told", "true"),
    [
        ("the mill", True),
        ("the mill strike", True),
        ("the bitter mill strike", False),
        ("strikes", False),
        ("your own experience", False),
    ],
)
def test_the_last_question_takes_up_their_words_and_adds_one_at_most(told, true):
    assert holds(f"{SHAPED} {told}?", *[turn(MILL)] * 4) is true


@pytest.mark.parametrize(
    ("rest", "kept"), [("you argued over unfair rotas", True), ("you quit over pay", False)]
)
def test_a_thin_answer_may_be_filled_out_from_its_question(rest, kept):
    thin = turn("rotas lol", Move.ANCHOR, question="What do people argue over?")
    assert holds(f"Can you think of one time when {rest}?", turn(MILL), thin) is kept


@pytest.mark.parametrize(("suggested", "kept"), [("the pub", False), ("the mill", True)])
def test_denying_the_models_word_doesnt_make_it_theirs(suggested, kept):
    answer = "I never said a thing about any pub, I said that it was the mill where I worked."
    turns = turn(MILL), turn(answer, Move.ANCHOR, question=f"{MOMENT} {suggested}?")
    assert holds(f"{GROWING_UP} {suggested}?", *turns) is kept


@pytest.mark.parametrize(
    ("code", "said", "theirs", "invented"),
    [
        ("es", "Trabajé en los molinos", "trabajar para ese molino", "una huelga violenta"),
        ("fr", "Je travaillais aux moulins", "votre travail au moulin", "une grève violente"),
        ("pt-BR", "Trabalhei nos moinhos", "trabalhar naquele moinho", "uma greve violenta"),
    ],
)
def test_the_same_holds_in_other_languages_that_were_measured(code, said, theirs, invented):
    study = translated(STUDY, code)
    begun, told = study.interview.moves.anchor.first_words[0], turn(f"{said}. " * 4)
    assert holds(f"{begun} {theirs}?", told, study=study)
    assert not holds(f"{begun} {invented}?", told, study=study)


@pytest.mark.parametrize("code", ["ar", "sw"])
def test_in_any_other_language_no_beginning_counts_as_safe(code):
    study = translated(STUDY, code)
    assert not Grounding(study, "B").safe_beginning(f"{study.interview.moves.anchor.first_words[0]} …?")


@pytest.mark.parametrize(
    ("said", "question", "found"),
    [
        ("The bare window on Monday.", "What do you remember of that Monday?", True),
        ("the assistant, poor girl", "Has being the assistant ever been hard?", True),
        ("the assistant, poor girl", "Have you ever felt like the assistant?", False),
        ("I did a shop window once.", "What do you remember of that window?", False),
        ("It took me back to the mill.", "What do you remember of the mill?", False),
    ],
)
def test_a_thing_of_the_passage_isnt_taken_for_the_persons_own(said, question, found):
    assert holds(question, turn(said)) is not found
