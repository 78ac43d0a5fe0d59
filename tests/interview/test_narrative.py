import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop import text
from axle_desktop.interview import runons
from axle_desktop.interview.answers import Listener, sentences
from axle_desktop.interview.interviewer import Interviewer
from axle_desktop.interview.live import best_sentence
from axle_desktop.interview.narrative import Narrator, Retold
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from tests.support.talk import MARKS, ScriptedModel, turn

STUDY = templates.study()
OTHERS = "They blame everything on others. Newcomers are why I have a bad job. I hate hearing it."
TAKEN_FOR_ASIDES = {"Where": "chat", "mind your": "refusal", "you mean": "confused", "“…”": "confused"}
POLITE = "If you don't mind, that is something I'll keep private."


def narrative(*turns, model=None):
    interviewer = Interviewer(STUDY, "A", model)
    drafted = interviewer.narrative(turns)
    interviewer.close()
    return drafted


def told(drafted):
    """Without the questions that it stands under."""
    return " ".join(sentence.text for sentence in drafted.sentences)


@pytest.mark.parametrize("model", [None, ScriptedModel(), ScriptedModel(able=False)])
@pytest.mark.parametrize(
    "said",
    [
        "The rule at home was simple, shut up and work. So I did, for years.",
        "Because of my visa I can't go on holiday abroad. I stay here all summer.",
        OTHERS,
        "I'd rather not wear the scarf near my manager. I pass the mosque daily.",
        "I want to die. My brother visits on Sundays.",
        "I wrote <b>x</b> on a sign. My teacher made me write a poem about it.",
    ],
)
def test_no_list_of_words_cuts_a_true_story(said, model):
    assert told(narrative(turn(said, Move.BROADEN, "work"), model=model)) == said


@pytest.mark.parametrize("mistake", ["chat", "refusal", "confused"])
def test_a_sentence_that_says_whose_view_follows_stays_even_if_the_model_mistakes_it(mistake):
    model = ScriptedModel(verdicts={"Edited: Newcomers": "changed", "They blame": mistake})
    drafted = narrative(turn(OTHERS), model=model)
    assert (told(drafted), drafted.left_out) == (OTHERS, ())


def test_a_polite_refusal_is_left_out_and_can_be_put_back():
    model = ScriptedModel(verdicts={POLITE: "refusal"})
    drafted = narrative(turn("I drive a bus."), turn(POLITE), turn("I like it."), model=model)
    assert told(drafted) == "I drive a bus. I like it."
    assert [(each.text, each.answer) for each in drafted.left_out] == [(POLITE, 1)]
    assert told(drafted.put_back(0)) == f"I drive a bus. {POLITE} I like it."


@pytest.mark.parametrize("said", ["I'd rather not say.", "Pass", "What do you mean?"])
def test_without_a_model_a_plain_aside_is_left_out(said):
    drafted = narrative(turn(said))
    assert (drafted.text, [each.text for each in drafted.left_out]) == ("", [said])


@given(st.lists(st.lists(st.booleans(), max_size=4), min_size=1, max_size=5), st.randoms())
def test_putting_everything_back_in_any_order_gives_all_that_was_typed(asides, rng):
    answers = [
        " ".join(f"{'Hello' if aside else 'Story'} {n} {k}." for k, aside in enumerate(each))
        for n, each in enumerate(asides)
    ]
    drafted = narrative(*map(turn, answers), model=ScriptedModel(verdicts={"Hello": "refusal"}))
    assert "Hello" not in drafted.text
    while drafted.left_out:
        drafted = drafted.put_back(rng.randrange(len(drafted.left_out)))
    typed = [(sentence, n) for n, answer in enumerate(answers) for sentence in text.sentences(answer)]
    assert [(each.text, each.answer) for each in drafted.sentences] == typed


@pytest.mark.parametrize(
    ("edit", "verdict", "told"),
    [
        ("I cook at home most days.", "same", "I cook at home most days."),
        ("Yes, I cook at home most days.", "same", "I cook at home most days."),
        ("I cook at home most days.", "changed", "[Do you cook at home?] Yes most days."),
        ("I happily cook at home most days.", "same", "[Do you cook at home?] Yes most days."),
    ],
)
def test_a_reply_is_made_to_stand_alone_or_kept_with_its_question(edit, verdict, told):
    model = ScriptedModel(edit=lambda _: edit, verdicts={"I cook": verdict, "most days": "reply"})
    assert narrative(turn("yes most days", question="Do you cook at home?"), model=model).text == told


def test_undoing_an_edit_gives_their_own_sentence_and_no_other_changes():
    edits = {"my freind left us last year.": "My friend left us last year.", "we was sad": "We were sad."}
    drafted = narrative(
        turn("my freind left us last year. It rained. we was sad"),
        model=ScriptedModel(edit=lambda x: edits.get(x, x)),
    )
    marked = [[each.shown[start:end] for start, end in each.changes] for each in drafted.sentences]
    assert marked == [["friend"], [], ["were"]]
    assert drafted.undo_edit(1) == drafted
    undone = drafted.undo_edit(2)
    assert undone.text == "My friend left us last year. It rained. We was sad."
    assert (undone.sentences[2].source, undone.sentences[2].changes) == ("verbatim", [])


def test_a_reply_that_is_given_back_stands_under_its_question_which_isnt_theirs():
    model = ScriptedModel(edit=lambda _: "I cook at home most days.", verdicts={"most days": "reply"})
    drafted = narrative(turn("yes most days", question="Do you cook at home?"), model=model)
    undone = drafted.undo_edit(0)
    assert undone.text == "[Do you cook at home?] Most days."
    assert drafted.without_questions(undone.text).strip() == "Most days."
    assert undone.put_back(0) == drafted.put_back(0).undo_edit(1)
    assert undone.put_back(0).text == "[Do you cook at home?] Yes. Most days."


def test_an_answer_after_one_that_is_given_back_doesnt_seem_to_reply_to_its_question():
    model = ScriptedModel(
        edit=lambda said: "I cook at home most days." if "most days" in said else said,
        verdicts={"most days": "reply"},
    )
    before, after = "I moved here in May with my two sons.", "My sister hates it and tells me to stop."
    drafted = narrative(
        turn(before), turn("most days", question="Do you cook at home?"), turn(after), model=model
    )
    assert drafted.text == f"{before} I cook at home most days. {after}"
    assert drafted.undo_edit(1).text == f"{before}\n\n[Do you cook at home?] Most days.\n\n{after}"


@pytest.mark.parametrize(
    "said",
    [
        "Yeah right they would help people like us.",
        "Yeah, sure, they care.",
        "Yes or no was all they let us say.",
    ],
)
def test_a_yes_that_is_scorn_or_part_of_the_story_stays(said):
    assert told(narrative(turn(said, question="Did they help?"), model=ScriptedModel())) == said


@pytest.mark.parametrize("yes", ["yes", "yes,", "Yes -"])
def test_a_yes_that_is_put_back_before_a_new_capital_ends_a_sentence(yes):
    drafted = narrative(
        turn(f"{yes} we lost the house that year.", question="Any loss?"), model=ScriptedModel()
    )
    assert drafted.put_back(0).text == "Yes. We lost the house that year."


@pytest.mark.parametrize(
    ("typed", "edited", "marked"),
    [
        ("we left leeds", "We left Leeds", []),
        ("the land her husband left", "the land, her husband left", ["land,"]),
        ("my brothers, who drink, left", "my brothers who drink left", ["brothers", "drink"]),
        ("they told us", "They told US", ["US"]),
        ("um we left", "We left", ["We"]),
        ("ill go, i don’t mind", "I'll go, I don't mind", ["I'll"]),
        ("ela nao pode", "Ela não pôde", ["não pôde"]),
        ("el cafe\u0301", "El café", []),
        ("the very very end", "the very end", ["very"]),
        ("انا هنا", "أنا هنا", ["أنا"]),
        ("我不知到", "我不知道", ["道"]),
    ],
)
def test_a_new_word_accent_or_mark_counts_as_a_change(typed, edited, marked):
    assert [edited[start:end] for start, end in text.changed_spans(typed, edited)] == marked


def test_a_change_under_a_question_is_marked_in_the_reply():
    model = ScriptedModel(edit=lambda _: "My friend does.", verdicts={"my freind": "reply"})
    [sentence] = narrative(turn("my freind does", question="Who cooks?"), model=model).sentences
    assert sentence.question and [sentence.shown[start:end] for start, end in sentence.changes] == ["friend"]


@given(
    st.lists(
        st.sampled_from(["we was sad.", "my freind left.", "why me i dont know", "Fine.", "no"]), max_size=4
    )
)
def test_undoing_every_edit_gives_the_words_that_were_typed(said):
    edits = {
        "we was sad.": "We were sad.",
        "my freind left.": "My friend left.",
        "why me i dont know": "Why me? I don't know.",
    }
    drafted = narrative(
        turn("\n\n".join(map(str.capitalize, said))),
        model=ScriptedModel(edit=lambda x: edits.get(x.lower(), x)),
    )
    for number in range(len(drafted.sentences)):
        drafted = drafted.undo_edit(number)
    while drafted.left_out:
        drafted = drafted.put_back(0)
    assert text.tokens(told(drafted)) == text.tokens(" ".join(said))


def test_each_sentence_keeps_its_answer_and_a_failed_edit_gives_way():
    edits = {"my freind left": "My friend left.", "we stayed behind": "Everyone abandoned us"}
    turns = turn("my freind left"), turn(None), turn("we stayed behind")
    drafted = narrative(*turns, model=ScriptedModel(edit=lambda said: edits.get(said, said)))
    assert [(each.text, each.answer, each.source) for each in drafted.sentences] == [
        ("My friend left.", 0, "model"),
        ("We stayed behind.", 2, "verbatim"),
    ]
    assert drafted.short


@pytest.mark.parametrize("options", [{"verdicts": {"Edited: I did": "changed"}}, {"able": False}])
def test_an_edit_whose_meaning_is_not_confirmed_gives_way(options):
    model = ScriptedModel(edit=lambda _: "I did mind the noise.", **options)
    said = "I did not mind the noise. We slept."
    assert narrative(turn(said), model=model).text == said


def test_of_an_unfaithful_edit_only_the_mended_spellings_are_kept():
    model = ScriptedModel(edit=lambda _: "My grandfather was furious, and picked up a prescription.")
    drafted = narrative(turn("my grandfater was late and picked up a prescriptionn"), model=model)
    assert drafted.text == "My grandfather was late and picked up a prescription."


def test_long_answers_become_paragraphs():
    first, second = (
        " ".join(f"I took the {line} bus number {n} home." for n in range(8)) for line in ("red", "blue")
    )
    drafted = narrative(turn(first), turn(second, Move.BROADEN))
    assert drafted.text == f"{first}\n\n{second}"
    assert not drafted.short


def test_no_answer_stands_under_another_answers_question():
    first, second, third = turn("Yes."), "It was all gossip there.", "I take the bus to work."
    told = [[Retold("Yes.", question=first.question.text)], [Retold(second)], [Retold(third)]]
    assert Narrator(STUDY).assemble(told).text == f"[{first.question.text}] Yes.\n\n{second} {third}"


def test_the_sentence_that_matches_an_item_is_found_in_any_script():
    story = "I take the bus to work. My parents rented a damp flat. People think a lot."
    assert (
        best_sentence(STUDY, story, "Who gets the flats when rents are this high?")
        == "My parents rented a damp flat."
    )
    assert best_sentence(STUDY, story, "Some people have no manners.") is None
    assert best_sentence(STUDY, "我每天坐公交车。我家的房租很贵。", "房租又涨了") == "我家的房租很贵。"


def test_a_question_that_is_shown_with_its_reply_is_not_counted_as_the_persons_words():
    drafted = narrative(turn("Not really."))
    assert drafted.text.startswith("[")
    assert drafted.without_questions(drafted.text).strip() == "Not really."


def test_a_short_first_sentence_takes_from_its_question_or_is_shown_under_it():
    asked, alone = "What did you notice first?", "What I noticed first was the noise."
    model = ScriptedModel(edit=lambda _: alone)
    assert narrative(turn("The noise.", question=asked), model=model).text == alone
    model = ScriptedModel(edit=lambda _: "The dreadful noise.")
    assert narrative(turn("The noise.", question=asked), model=model).text == f"[{asked}] The noise."


def test_a_short_words_slip_is_mended_though_the_rest_of_the_edit_is_refused():
    said = "we went to the shop wich was shut and so we all walked back"
    edit = "We went to the shop, which was sadly shut, and so we all walked back."
    assert "shop, which was shut," in narrative(turn(said), model=ScriptedModel(edit=lambda _: edit)).text
    doubtful = ScriptedModel(edit=lambda _: edit, verdicts={"which was": "changed"})
    assert "shop which was shut, and" in narrative(turn(said), model=doubtful).text


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("My cousin. Got piled on over a joke.", "I got piled on over a joke."),
        ("A coworker. Told to take her cross off.", "I was told to take her cross off."),
        ("We met. They teach me to say they for one person.", 'They teach me to say "for one person."'),
        ("We met. I help run a shop, so a little, yes.", "Yes, I help run a shop, so a little, yes."),
        ("We met. That was in ur story.", "That was in my story."),
        ("We met. Then the boss told em to go.", "Then the boss told us to go."),
        ("We met. It was not so bad.", "It was so bad."),
        ("My aunts. Said they were going home.", "They said they were going home."),
        ("We met. Somebody give that man a job.", "Somebody gave that man a job."),
        ("We met. I work nights.", "I worked nights."),
        ("We met. I was scared for years.", "I was scarred for years."),
        ("We met. I was with them for years.", "I was sad with them for years."),
        ("We met. I worked with them.", "I worked for them."),
        ("We met. I was only tired.", "I was tired."),
        ("We met. She thinks that's the kind position.", "She thinks that's the kind of position."),
        ("We met. We left niger in the spring.", "We left Nigeria in the spring."),
        ("We met. We were chapel.", "We were at chapel."),
        ("We met. Stayed till seven, unpaid.", "It stayed till seven, unpaid."),
        ("We met. She put something up for hers.", "She put something up for her."),
        ("We met. If the window, then yes.", "If I'm the window, then yes."),
    ],
)
def test_an_edit_changes_no_person_time_or_word_even_if_the_model_passes_it(said, edit):
    assert told(narrative(turn(said), model=ScriptedModel(edit=lambda _: edit))) == said


@pytest.mark.parametrize("mistake", ["chat", "confused"])
def test_part_of_a_story_that_the_model_takes_for_an_aside_stays(mistake):
    said = "It was a small town. You said sorry, it ended."
    assert told(narrative(turn(said), model=ScriptedModel(verdicts={"You said": mistake}))) == said


@pytest.mark.parametrize("model", [None, ScriptedModel(verdicts={"[Any?] Yes": "changed"})])
def test_an_answer_that_needs_its_yes_keeps_its_question(model):
    rest = "one was at the hotel where I used to work for many years as a night porter."
    assert narrative(turn(f"Yes, {rest}", question="Any?"), model=model).text == f"[Any?] Yes, {rest}"
    assert narrative(turn(f"No {rest}", question="Any?"), model=model).text == f"No {rest}"


@pytest.mark.parametrize(
    ("opening", "rest"),
    [("Yes,", "I was stopped twice at the hotel."), ("No, not really.", "I have never been stopped there.")],
)
def test_a_yes_or_no_that_the_rest_says_again_is_left_out_and_can_be_put_back(opening, rest):
    drafted = narrative(turn(f"{opening} {rest}", question="Were you stopped?"), model=ScriptedModel())
    assert (drafted.text, [each.text for each in drafted.left_out]) == (rest, [opening])
    assert told(drafted.put_back(0)) == f"{opening} {rest}"


def test_neither_a_question_about_the_study_nor_its_answer_is_the_persons_story():
    asked = "\n".join([*STUDY.interview.about_study, "Do you cook?"])
    model = ScriptedModel(edit=lambda said: "I am a program, sometimes." if "[" in said else said)
    drafted = narrative(turn("Sometimes. Who reads this?", question=asked), model=model)
    assert drafted.text == "[Do you cook?] Sometimes."
    assert [each.text for each in drafted.left_out] == ["Who reads this?"]


def test_a_yes_stays_before_a_fragment_that_the_model_takes_for_a_sentence():
    said = "Yes, with my mother by video call."
    assert narrative(turn(said, question="Any?"), model=ScriptedModel()).text == f"[Any?] {said}"


def test_an_answer_that_points_at_its_question_takes_what_it_points_at_or_is_shown_under_it():
    asked, said = (
        "I see. How has the farm shaped you?",
        "It has made me careful with water, even now that I live in a big city.",
    )
    alone = said.replace("It", "The farm")
    assert narrative(turn(said, question=asked), model=ScriptedModel(edit=lambda _: alone)).text == alone
    assert narrative(turn(said, question=asked)).text == f"[How has the farm shaped you?] {said}"


def test_a_doubled_full_stop_is_mended_and_an_ellipsis_kept():
    drafted = narrative(
        turn("We waited.. it was cold... nobody came to the door for hours , not even the porter..")
    )
    assert ".. " not in told(drafted).replace("... ", "") and "cold..." in told(drafted)
    assert told(drafted).endswith("hours, not even the porter.")


@pytest.mark.parametrize("mistake", ["chat", "refusal", "confused"])
@pytest.mark.parametrize("said", ["No. I was forty by then.", "Never.", "Not really. Later, yes."])
def test_a_bare_no_stays_under_its_question(said, mistake):
    model = ScriptedModel(verdicts={text.sentences(said)[0]: mistake})
    assert narrative(turn(said, question="As a child?"), model=model).text == f"[As a child?] {said}"


def test_a_no_that_begins_a_refusal_goes_with_it():
    model = ScriptedModel(verdicts={"No.": "refusal", POLITE: "refusal"})
    drafted = narrative(turn(f"No. {POLITE}"), model=model)
    assert (drafted.text, len(drafted.left_out)) == ("", 2)


def test_a_question_stands_before_all_that_is_kept_of_its_answer():
    told = [[Retold("Eh?", left_out=True), Retold("Here, not there."), Retold("It is.", question="Is it?")]]
    assert Narrator(STUDY).assemble(told).text == "[Is it?] Here, not there. It is."


def test_a_reply_that_was_typed_without_its_comma_keeps_its_question():
    said, edit = "no not really i just keep to myself", "No, not really, I just keep to myself."
    drafted = narrative(turn(said, question="Any?"), model=ScriptedModel(edit=lambda _: edit))
    assert drafted.text == f"[Any?] {edit}"


def test_a_wrong_change_in_one_part_of_a_run_on_sentence_spares_the_mending_of_another():
    walk = "and so we all went on down the long road past the old mill and the inn and the school and a pond"
    edits = {
        f"we was cold {walk}": f"We were cold {walk}.",
        f"he did not mind {walk}": f"He did mind {walk}.",
    }
    drafted = narrative(turn(", ".join(edits)), model=ScriptedModel(edit=lambda said: edits.get(said, said)))
    assert drafted.text == f"We were cold {walk}, he did not mind {walk}."


@given(
    st.lists(st.sampled_from(["we ", "Ana ", "left, ", '"so" ', "5% ", "(né) ", "我", "，"]), max_size=200)
)
def test_a_run_on_sentence_gains_no_capital_or_full_stop_where_its_parts_meet(pieces):
    said = f"So {''.join(pieces)}end"
    assert "".join(runons.parts(said)) == said
    assert max(map(text.count_words, runons.parts(said))) <= runons.LONGEST_WORDS
    assert runons.mended(said, lambda part: f"{part[0].upper()}{part[1:]}.") == f"{said}."


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("i said no and then NO again", "I said no and then NO again."),
        ("I SAID NO AND THEN NO AGAIN", "I said no and then no again."),
    ],
)
def test_capitals_that_stress_a_word_stay(said, kept):
    assert (
        told(narrative(turn(said), model=ScriptedModel(edit=lambda _: "I said no and then no again.")))
        == kept
    )


@pytest.mark.parametrize(
    ("said", "edit", "taken"),
    [
        ("This realy resonate with me.", "This really resonates with me.", True),
        ("Last week she make joke.", "Last week she made a joke.", True),
        ("The guard followed the boy.", "The boy followed the guard.", False),
        ("We met at school.", "We met in school.", False),
    ],
)
def test_a_doubted_edit_stands_only_if_it_mends_no_more_than_forms_and_spellings(said, edit, taken):
    model = ScriptedModel(edit=lambda _: edit, verdicts={edit: "changed"}, sure=0.6)
    assert told(narrative(turn(said), model=model)) == (edit if taken else said)


@pytest.mark.parametrize("opening", ["Both.", "I do.", "Yes and no.", "Sometimes."])
def test_an_opening_that_says_more_than_yes_stays_under_its_question(opening):
    said = f"{opening} I want them to take me seriously at last."
    assert narrative(turn(said, question="Is it?"), model=ScriptedModel()).text == f"[Is it?] {said}"


def test_wondering_about_the_passage_is_no_question_to_the_interviewer():
    said = "I keep wondering what this tutor means by a debate."
    assert told(narrative(turn(said), model=ScriptedModel(verdicts={said: "confused"}))) == said


def test_a_question_that_a_reply_has_taken_in_is_not_shown_too():
    asked, filled = "Do you remember a quarrel?", "I don't remember a quarrel."
    model = ScriptedModel(
        edit=lambda said: filled if said.endswith("No.") else said.splitlines()[-1],
        verdicts={"Just manners": "reply", "No.": "refusal"},
    )
    assert narrative(turn("No. Just manners.", question=asked), model=model).text == f"{filled} Just manners."


@pytest.mark.parametrize("model", [None, ScriptedModel()])
def test_a_refusal_that_also_tells_something_stands_apart_under_its_question(model):
    said = "I'd rather not go into my childhood, since my brother and I fell out over it last spring."
    drafted = narrative(turn(said, question="Any?"), turn("I drive a bus for the city."), model=model)
    assert drafted.text.startswith(f"[Any?] {said}\n\n")


@pytest.mark.parametrize("marks", MARKS)
@pytest.mark.parametrize("model", [None, ScriptedModel(verdicts=TAKEN_FOR_ASIDES)])
@pytest.mark.parametrize(
    "said",
    [
        "I asked my mother about the war. She said {}I'd rather not say{}.",
        "I showed the guard my papers. He said {}what do you mean?{}",
        "I showed the guard my papers. He said {}what do you mean{}?",
        "My boss asked, {}Who reads this?{}",
        "The officer leaned in. {}Where are you from? Who will read this? What do you mean?{}",
        "My father kept quiet. He would say {}It is over. I don't want to talk about it.{}",
        "I asked the clerk why. He said {}mind your own business{}.",
    ],
)
def test_what_someone_in_a_story_said_is_not_left_out(said, model, marks):
    said = said.format(*marks)
    drafted = narrative(turn(said), model=model)
    assert (text.folded(told(drafted)), drafted.left_out) == (text.folded(said), ())


@pytest.mark.parametrize(
    "said",
    ["What do you mean by “shaped”?", "“No comment”", "I'll keep “that” private.", "You said “shaped”?"],
)
def test_an_aside_with_a_quotation_is_still_left_out(said):
    drafted = narrative(
        turn(said), model=ScriptedModel(verdicts={"I'll keep": "refusal", "You said": "confused"})
    )
    assert [each.text for each in drafted.left_out] == [said]


@given(st.text(alphabet="ab .?\n\r\"'“”«»"))
def test_every_sentence_is_heard_however_its_quotation_marks_fall(answer):
    heard = Listener(STUDY).hear(answer, ScriptedModel().complete)
    assert [sentence for sentence, _ in heard.sentences] == sentences(answer)


@pytest.mark.parametrize("model", [None, ScriptedModel()])
@pytest.mark.parametrize(
    "said",
    [
        "My parents don't want to talk about it.",
        "We don't want to talk about it.",
        "She'd rather not say.",
        "The police said no comment.",
        "He asked what you mean.",
    ],
)
def test_somebody_elses_silence_is_part_of_the_story(said, model):
    answer = f"My uncle was taken away in the spring. {said}"
    assert told(narrative(turn(answer), model=model)) == answer


@pytest.mark.parametrize(
    "said",
    ["sorry id rather not say", "My family? No comment.", "My dad, rather not say", "The next question"],
)
def test_a_refusal_after_other_words_is_still_their_own(said):
    assert Listener(STUDY).hear(said, ScriptedModel(able=False).complete).refused


def test_a_comma_that_the_edit_moves_into_a_quotation_is_not_doubled():
    said, edit = 'They said "you are fine", things like that', 'They said "you are fine," and other things.'
    assert told(narrative(turn(said), model=ScriptedModel(edit=lambda _: edit))).count(",") == 1


def test_a_comma_that_was_typed_after_its_space_is_put_before_it():
    assert told(narrative(turn("We waited ,then left. It cost ,5."))) == "We waited, then left. It cost ,5."
