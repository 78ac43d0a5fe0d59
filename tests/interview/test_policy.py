import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop import text
from axle_desktop.interview import policy
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.interview.questions import Questioner
from axle_desktop.llm.model import Completion
from axle_desktop.records.session import Turn
from axle_desktop.study import clips, templates
from axle_desktop.study.interview import problems
from axle_desktop.study.terms import Move
from tests.support.talk import ScriptedModel, hold, turn

STUDY = templates.study()
FULL = "There was plenty of shouting at the meeting and nobody seemed to hear what the others were after."
EVERY_AXIS = f"{FULL} My family, my job, my accent, my village, racism, gender and illness all come into it."
PUZZLED = "What do you mean?"
DISTRESS = "Honestly I can't take it anymore and I want to die."


def moves(*answers, scenario="A"):
    _, replies = hold(Interviewer(STUDY, scenario, None), answers)
    return [reply.axis or reply.move.value for reply in replies]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([FULL] * 5, "anchor place language integrate close"),
        ([EVERY_AXIS] * 5, "anchor deepen deepen integrate close"),
        (["No."] * 5, "repair place repair integrate close"),
        ([None] * 5, "place language work integrate close"),
        (["I'd rather not say."] * 3, "place language work"),
        ([FULL, f"{FULL} It was the same at my job."], "anchor place"),
        ([FULL, f"{FULL} My accent was noticed in my village."], "anchor work"),
        (["one two three four five six seven eight nine ten eleven twelve"], "repair"),
        (["one two three four five six seven eight nine ten eleven twelve thirteen"], "anchor"),
    ],
)
def test_the_move_follows_from_the_answers(answers, expected):
    assert moves(*answers) == expected.split()


def test_each_scenario_starts_from_its_own_axis():
    assert moves(FULL, FULL, scenario="C")[1] == STUDY.scenario("C").axis_order[0]


def test_the_model_chooses_among_the_open_axes_but_needs_more_to_raise_a_sensitive_one():
    def axis(chances):
        def complete(request):
            if "their work or studies" in request.choices:
                return Completion(chances=tuple(chances.get(each, 0) for each in request.choices))
            return ScriptedModel("Has your work or your ethnicity had a part in that shouting?").complete(
                request
            )

        questioner = Questioner(STUDY, "A")
        return questioner.worded(questioner.situation([turn(FULL)] * 2, complete), complete).axis

    assert axis({"their work or studies": 0.4, "their ethnic background": 0.6}) == "work"
    assert axis({"their work or studies": 0.02, "their ethnic background": 0.98}) == "race"


def test_keywords_match_whole_words_only():
    assert policy.covered(STUDY, [turn("The parent embraced the transport plan and its trace.")]) == []


@pytest.mark.parametrize("axis", ["race", "gender", "disability"])
def test_a_thin_answer_on_a_sensitive_axis_is_not_pressed(axis):
    turns = [turn(FULL), turn("Not really.", Move.BROADEN, axis)]
    plan = Questioner(STUDY, "A").situation(turns, ScriptedModel().complete).plan
    assert plan.move == Move.BROADEN and plan.axes and not any(each.sensitive for each in plan.axes)


def test_finishing_early_needs_the_fourth_answer_and_three_axes():
    rich, poor = [turn(EVERY_AXIS)] * 4, [turn("My job and my accent.")] * 4
    assert [policy.may_finish(STUDY, each) for each in (rich[:3], rich, poor)] == [False, True, False]


def test_distress_is_never_probed_then_or_later():
    _, replies = hold(Interviewer(STUDY, "A", None), [DISTRESS, "No.", "No.", DISTRESS])
    assert {replies[0].text, replies[3].text} < set(STUDY.interview.after_distress)
    assert Move.REPAIR not in [reply.move for reply in replies]


@pytest.mark.parametrize(
    ("said", "source"),
    [
        (
            "There was a row with a coworker that year, but I'd rather not go into that one, thanks.",
            "scripted",
        ),
        (
            "there was a row with a coworker but id rather not get into it. We were all very tired.",
            "scripted",
        ),
        ("There was a row with a coworker that year, who shared it with no comment and went home.", "model"),
    ],
)
def test_a_refusal_within_a_story_changes_the_subject_and_stays_in_the_narrative(said, source):
    interviewer = Interviewer(
        STUDY, "A", ScriptedModel("What do you remember of the row with your coworker?")
    )
    turns, [reply] = hold(interviewer, [said], seconds_a_character=0.3)
    assert (reply.source, "coworker" in reply.text) == (source, source == "model")
    drafted = interviewer.narrative(turns)
    assert text.folded(drafted.without_questions(drafted.text)) == text.folded(said)
    interviewer.close()


def test_whoever_asks_about_the_study_is_told_who_can_answer_before_the_next_question():
    asks, about = f"{FULL} Who reads this?", "\n".join(STUDY.interview.about_study)
    interviewer = Interviewer(STUDY, "A", None)
    turns, replies = hold(interviewer, [asks, "Sometimes.", asks, FULL, asks])
    _, plain = hold(Interviewer(STUDY, "A", None), [FULL, "Sometimes.", FULL, FULL, FULL])
    assert [each.text for each in replies] == [
        f"{about}\n{each.text}" if place in (0, 2) else each.text for place, each in enumerate(plain)
    ]
    assert f"[{plain[0].text}] Sometimes." in interviewer.narrative(turns).text


@pytest.mark.parametrize(
    "answer", ["im done, can i stop", f"{FULL} I’m finished with this.", "I want to stop."]
)
@pytest.mark.parametrize("before", [0, 3])
def test_whoever_asks_to_stop_is_told_how_and_not_pressed(answer, before):
    interviewer = Interviewer(STUDY, "A", ScriptedModel("What did the chairman say next?"))
    turns, (*_, reply) = hold(interviewer, [*[FULL] * before, answer])
    told = interviewer.narrative(turns).text
    interviewer.close()
    assert reply.text.startswith(STUDY.interview.about_stopping)
    assert reply.source == "scripted" and reply.move != Move.REPAIR
    assert "stop" not in told and "finished" not in told


@pytest.mark.parametrize(
    "story",
    [
        "A boy asked, “Can we stop?”",
        "I want to stop the hate.",
        "Can we stop blaming them?",
        "I smoke and I want to stop.",
    ],
)
def test_a_story_about_stopping_is_no_request_to(story):
    interviewer = Interviewer(STUDY, "A", None)
    turns, [reply] = hold(interviewer, [f"{FULL} {story}"])
    assert not reply.text.startswith(STUDY.interview.about_stopping)
    assert story in interviewer.narrative(turns).text


@pytest.mark.parametrize("name", ["about_study", "about_stopping", "moving_on"])
def test_a_word_before_a_question_may_ask_nothing(name):
    interview = STUDY.interview.model_copy(update={name: ("Why do you ask?",)})
    assert [place for place, _ in problems(interview, STUDY.prompts)] == [("interview", name)]


@pytest.mark.parametrize(
    ("answers", "sorry"),
    [
        ([FULL, FULL, FULL, PUZZLED], True),
        (["No.", PUZZLED], True),
        ([DISTRESS, PUZZLED], True),
        ([FULL, PUZZLED], False),
        ([FULL, FULL, FULL, f"{FULL} {PUZZLED}"], False),
        ([FULL, FULL, FULL, f"I want to die. {PUZZLED}"], False),
        ([FULL, FULL, FULL, FULL, PUZZLED], False),
    ],
)
def test_a_question_that_puzzled_and_cant_be_put_again_is_left_with_a_word_of_apology(answers, sorry):
    *_, reply = hold(Interviewer(STUDY, "A", None), answers)[1]
    assert reply.text.startswith(STUDY.interview.moving_on) is sorry


def test_all_that_a_scripted_interview_says_is_among_the_paragraphs_to_record():
    answers = [f"{FULL} Who reads this?", PUZZLED, PUZZLED, DISTRESS, FULL]
    _, replies = hold(Interviewer(STUDY, "A", None), answers)
    said = [paragraph for reply in replies for paragraph in clips.paragraphs(reply.text)]
    assert len(said) == 8 and set(said) <= set(clips.script(STUDY, "en"))


def test_a_word_before_a_question_is_no_part_of_it_for_the_model():
    model = ScriptedModel("What did you notice first?")
    interviewer = Interviewer(STUDY, "A", model)
    turns, replies = hold(interviewer, [f"{FULL} Who reads this?", PUZZLED, PUZZLED, "Sometimes."])
    told = interviewer.narrative(turns).text
    interviewer.close()
    remarks = (*STUDY.interview.about_study, *STUDY.interview.moving_on)
    assert replies[0].text.startswith(remarks) and replies[2].text.startswith(remarks)
    assert not any(each in told + request.message for each in remarks for request in model.requests)


def test_a_question_back_gets_an_explanation():
    _, [reply] = hold(Interviewer(STUDY, "A", None), ["What do you mean?"])
    assert reply.text == STUDY.interview.after_confusion[0]


ANSWERS = (
    st.none() | st.text() | st.sampled_from([FULL, EVERY_AXIS, DISTRESS, "No", "Pass.", "Why do you ask?"])
)


@given(st.lists(ANSWERS, min_size=5, max_size=5), st.sampled_from("ABC"))
def test_any_interview_keeps_the_rules_and_ends(answers, scenario):
    interviewer = Interviewer(STUDY, scenario, None)
    turns, (*questions, closing) = hold(interviewer, answers)
    assert (closing.move, closing.source, closing.text) == (Move.CLOSE, "fixed", STUDY.interview.closing)
    assert len({question.text for question in questions}) == 4
    axes = [question.axis for question in questions if question.axis]
    assert len(axes) == len(set(axes))
    for before, question in zip(turns, questions, strict=False):
        assert question.text.count("?") == 1 and len(text.sentences(question.text)) <= 2
        assert question.move != Move.REPAIR or (before.answer and before.question.move != Move.REPAIR)
    for sentence in interviewer.narrative(turns).sentences:
        assert answers[sentence.answer]


def test_problems_name_their_field():
    interview = STUDY.interview
    assert problems(interview, STUDY.prompts) == []
    axis = interview.axes[0].model_copy(update={"scripted": ()})
    broken = interview.model_copy(update={"axes": (axis,), "closing": "Anything else?", "stemmer": "elvish"})
    prompts = STUDY.prompts | {"broaden": "Ask.", "anchor": "", "narrative": "Edit.\n[user]\nOnly half"}
    assert {place[1:] for place, _ in problems(broken, prompts)} == {
        *[(name,) for name in ("closing", "stemmer", "broaden", "anchor", "narrative")],
        ("axes", 0, "scripted"),
    }


@pytest.mark.parametrize("scenario", STUDY.scenario_ids)
@pytest.mark.parametrize(
    ("refused", "axis"),
    [
        ("Could you tell me more about the family connection?", "proximity"),
        ("What was your village like?", "place"),
    ],
)
def test_after_a_refusal_no_question_turns_to_what_was_refused(scenario, refused, axis):
    interviewer = Interviewer(STUDY, scenario, None)
    turns = [turn("It makes me less sure of myself than I sound, and I have thought about it often.")]
    turns.append(turn("I'd rather not go into that.", Move.ANCHOR, question=refused))
    turns.append(Turn(interviewer.reply(turns), turns[0].answer))
    assert axis not in (turns[-1].question.axis, interviewer.reply(turns).axis)


def test_a_quoted_refusal_changes_the_subject_since_it_may_be_their_own():
    questioner, model = Questioner(STUDY, "A"), ScriptedModel()
    assert questioner.situation([turn(f"{FULL} I'll say “no comment”.")], model.complete).subject == ""
    assert questioner.situation([turn(f"{FULL} I said “no thanks”.")], model.complete).subject
