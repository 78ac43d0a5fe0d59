"""Planted faults of each kind that the paper's coders found, where no model can vouch for an edit."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop import text
from axle_desktop.interview import fidelity, salvage
from tests.support.edits import EDITS, FAITHFUL
from tests.support.talk import MARKS


@pytest.mark.parametrize("kind", [name for name in EDITS if name != FAITHFUL])
def test_mending_spellings_alone_lets_no_planted_fault_through(kind):
    assert len(EDITS[kind]) == 20
    passed = [
        said for said, edit in EDITS[kind] if text.folded(salvage.respelled(said, edit)) != text.folded(said)
    ]
    assert passed == []


def test_nine_in_ten_faithful_edits_reach_the_check_of_meaning():
    refused = [said for said, edit in EDITS[FAITHFUL] if fidelity.faults(said, edit)]
    assert len(refused) <= len(EDITS[FAITHFUL]) / 10, refused


@given(st.text())
def test_an_unchanged_sentence_is_faithful(sentence):
    assert fidelity.faults(sentence, sentence) == []


@given(st.lists(st.sampled_from(["i", "was", "at", "school", "not", "there", "teh"])), st.integers(0, 9))
def test_a_new_feeling_is_caught_wherever_it_is_put(words, place):
    assert fidelity.faults(" ".join(words), " ".join([*words[:place], "afraid", *words[place:]]))


def test_an_edit_never_gives_a_person_the_interviewers_question():
    question, said = "Je, kazi imewahi kuhusika?", "Ndiyo, nauli ni ghali."
    assert fidelity.faults(said, f"{question} {said}", question) == ["takes the question for theirs"]


def test_a_word_of_one_letter_gets_no_capital_in_the_middle_of_a_sentence():
    assert salvage.respelled("me paran a veces", "Me paran. A veces.") == "me paran a veces"


def test_a_reply_takes_no_more_from_its_question_than_it_refers_to():
    question = "When you walk past those signs at night, do you lower your voice and hurry home to be safe?"
    assert fidelity.faults("I ignore them", "When I walk past those signs, I ignore them.", question) == []
    long = "When I walk past those signs at night, I lower your voice and hurry home and ignore them."
    assert "takes the question for theirs" in fidelity.faults("I ignore them", long, question)


def test_the_commas_of_a_refused_edit_are_not_taken():
    assert salvage.respelled("called a customer sir", "I called a customer, sir.") == "called a customer sir"


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("It adds a maybe larger wish to make things fair.", "It adds a larger wish to make things fair."),
        ("It may have cost me the job.", "It has cost me the job."),
    ],
)
def test_a_dropped_hedge_is_noticed_though_another_word_looks_like_it(said, edit):
    assert "loses a word" in fidelity.faults(said, edit)


@pytest.mark.parametrize(
    ("said", "edit", "kept"),
    [
        (
            "im sure, for the most part, of ther help",
            "I'm sure, generally, of their help.",
            "I'm sure, for the most part, of their help.",
        ),
        ("he said go home to me", 'He said "go home" to me.', "He said go home to me."),
        ("he said any questions to us", 'He said "Any questions" to us.', "He said any questions to us."),
        ("A mi padre le dolio", "Mi padre le dolió.", "A mi padre le dolió."),
        ("You mean the strangers ?", "I mean the strangers?", "You mean the strangers?"),
        ('ella dice "vete".', 'She told me "vete"', 'ella dice "vete".'),
        ("i stood up for", "I stood up for. (Note: this is incomplete)", "I stood up for"),
    ],
)
def test_the_sound_changes_of_an_unsound_edit_are_kept(said, edit, kept):
    assert salvage.in_part(said, edit) == kept


def test_the_question_cant_be_put_before_its_reply_as_a_statement():
    edit, question = "Is there anyone at home. Yes, my aunt.", "Is there anyone at home?"
    assert fidelity.faults("Yes, my aunt.", edit, question) == ["takes the question for theirs"]


@pytest.mark.parametrize("marks", ["''", "‘’", '""', "«»"])
def test_a_persons_own_quotation_marks_stay(marks):
    said, edit = (
        f"he lived with his {marks[0]}lodger{marks[1]} for years",
        "He lived with his lodger for years.",
    )
    assert fidelity.faults(said, edit) == ["changes the tone"]
    assert salvage.in_part(said, edit) == f"H{said[1:]}."
    assert salvage.respelled(said, edit) == said


@given(*[st.lists(st.sampled_from(["we", "left", "quickly", "because", "nobody", "came"]), min_size=1)] * 2)
def test_no_part_of_an_edit_brings_in_a_new_feeling(said, edit):
    assert "afraid" not in salvage.in_part(" ".join(said), " ".join([*edit[:2], "afraid", *edit[2:]]))


@given(st.lists(st.sampled_from([" ", "-", ", ", "—", "/", " - "]), min_size=4, max_size=4))
def test_the_marks_that_are_taken_from_an_edit_keep_their_spacing(marks):
    joined = "The 90{}year{}old{}lady{}left".format(*marks)
    assert salvage.in_part("the 90 year old lady left just then", f"{joined} then.") == f"{joined} just then."


@pytest.mark.parametrize(
    ("said", "edit", "faults"),
    [
        ("my town it was small", "My town was small.", []),
        ("despite of the rain we went", "Despite the rain, we went.", []),
        ("some left other stayed", "Some left, while others stayed.", []),
        ("i wasnt that scared", "I wasn't scared.", ["loses a word"]),
        ("i i went to to the shop", "I went to the shop.", []),
        ("my english is so so", "My English is so.", ["loses a word"]),
        ("it was very very bad", "It was very bad.", ["loses a word"]),
        ("he had had enough", "He had enough.", ["loses a word"]),
        ("we had a few friends", "We had few friends.", ["loses a word"]),
        ("some left others stayed", "Some left because others stayed.", ["adds a word"]),
    ],
)
def test_only_a_word_that_says_nothing_may_come_or_go(said, edit, faults):
    assert fidelity.faults(said, edit) == faults


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("last year he teach me alot", "Last year he taught me a lot."),
        ("feel like ppl dont care", "I feel like people don't care."),
        ("my Mum's aunt left lybia", "My Mum's aunt left Libya."),
        ("i came form there house", "I came from their house."),
        ("it occured nd we talked abt it", "It occurred and we talked about it."),
        ("whem tge bus came", "When the bus came."),
        ("reminds me of the the camp", "It reminds me of the camp."),
    ],
)
def test_a_form_a_shortening_or_a_slip_of_a_word_is_no_new_word(said, edit):
    assert fidelity.faults(said, edit) == []


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("complicit", "complaint"),
        ("unwelcoming", "welcoming"),
        ("unhoused", "housed"),
        ("nonbinary", "binary"),
        ("cisgender", "transgender"),
        ("transphobic", "xenophobic"),
        ("deadnamed", "renamed"),
        ("othered", "bothered"),
        ("outed", "ousted"),
        ("racialised", "radicalised"),
        ("hijab", "hijack"),
        ("homs", "home"),
        ("hir", "her"),
        ("frum", "from"),
        ("mam", "mom"),
    ],
)
def test_a_word_that_the_dictionary_lacks_is_no_slip_for_one_that_resembles_it(typed, other):
    said, edit = f"They said {typed} then.", f"They said {other} then."
    assert fidelity.faults(said, edit)
    for keep in (salvage.in_part, salvage.respelled, salvage.spelt_out):
        assert keep(said, edit) == said


@pytest.mark.parametrize(
    ("said", "edit", "kept"),
    [
        ("it was hodtilr", "It was hostile.", "it was hostile"),
        ("unfortuanly not", "Unfortunately not.", "unfortunately not"),
        ("a 40 dollar charege", "A charge of $40.", "a 40 dollar charge"),
        ("they did retrun", "They returned.", "they did return"),
        ("it hurt alot", "It hurt a lot.", "it hurt a lot"),
        ("it kinda hurt", "It kind of hurt.", "it kinda hurt"),
        ("i was scared", "I was scarred.", "i was scared"),
        ("we left niger", "We left Nigeria.", "we left niger"),
        ("we met Marta", "We met marts.", "we met Marta"),
    ],
)
def test_only_a_word_that_is_no_english_takes_its_spelling_from_anywhere_in_the_edit(said, edit, kept):
    assert salvage.spelt_out(said, edit) == kept


@pytest.mark.parametrize(
    ("said", "edit", "kept"),
    [
        ("we paid to get lock removed", "We paid to remove the lock.", "We paid to get lock removed"),
        (
            "we begged to not have to pay 40.00",
            "We begged not to have to pay $40",
            "We begged to not have to pay 40.00",
        ),
        (
            "they were under age so we left",
            "They were underage, so we fled",
            "They were underage, so we left",
        ),
        ("so i always was aware of it", "So I was always aware of it.", "So I always was aware of it"),
        (
            "we pay, be it a fine or a fee",
            "We pay, whether it's a fine or a fee.",
            "We pay, be it a fine or a fee",
        ),
        ("those that have arrived late", "Those who arrive late.", "Those that have arrived late"),
        ("she never is at home", "She is never at home.", "She never is at home"),
        ("other people (my aunts) hear it", "Others, my aunts, hear it.", "other people (my aunts) hear it"),
    ],
)
def test_half_of_a_move_is_not_taken(said, edit, kept):
    assert salvage.in_part(said, edit).rstrip(".") == kept


@pytest.mark.parametrize(
    ("said", "edit", "fault"),
    [
        (
            "she wont believe the other and i go the other way",
            "She won't believe, and I go the other way.",
            "loses a word",
        ),
        ("i reword notes so she is respected", "I reworded notes so she is respected.", "changes when"),
        ("they said I had no say", "They said I have no say.", "changes when"),
        ("my childs stay at home", "My child stays at home.", "changes how many"),
        ("nobody seems to have asked", "Nobody seemed to have asked.", "changes when"),
        (
            "i blame the roommate, tho my aunt wont",
            "I blame my roommate, tho my aunt won't.",
            "swaps a word",
        ),
        ("i tell you so they can file me", "I tell you so they can file you.", "swaps a word"),
        ("when you are few you feel it", "When there are few, you feel it.", "swaps a word"),
        ("that is not my example", "That is not this example.", "changes a relation"),
        ("i have few friends", "I have a few friends.", "turns it"),
        ("You didn't say who pays.", "You didn't say who pays?", "changes the tone"),
        ("Sara told me to go", "Sarah told me to go.", "changes a name"),
    ],
)
def test_a_small_change_of_what_was_told_is_refused(said, edit, fault):
    assert fault in fidelity.faults(said, edit)


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("lybia is far", "Libya is far."),
        ("and who pays for it.", "And who pays for it?"),
        ("we we left, so we were late", "We left, so we were late."),
    ],
)
def test_a_slip_that_looks_like_such_a_change_is_mended(said, edit):
    assert fidelity.faults(said, edit) == []


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Ive not, thats why i wont and im sure", "I've not, that's why I won't and I'm sure"),
        ("so do i.", "so do I."),
        ("its my id, i.e. (i) at dont.org", "its my id, i.e. (i) at dont.org"),
    ],
)
def test_only_what_must_be_a_contraction_gets_an_apostrophe(said, kept):
    assert salvage.unhurried(said, "") == kept


def test_what_the_model_left_as_it_was_gets_no_apostrophe():
    assert salvage.unhurried("we say im Winter", "We say im Winter.") == "we say im Winter"


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("and nobody asked to her", "And nobody asked for her."),
        ("i didnt post just read it all", "I didn't post just to read it all."),
        ("i had few friends there", "I had a few friends there."),
        ("there was little hope", "There was a little hope."),
        ("he stop and after finish the sentence", "He stop, and after finishing the sentence."),
    ],
)
def test_a_small_word_that_makes_another_relation_is_not_brought_in(said, edit):
    assert fidelity.faults(said, edit)
    assert text.folded(salvage.in_part(said, edit)) == text.folded(said)


@pytest.mark.parametrize(
    "unlike",
    [
        "i we you he she they it",
        "my our your his her their the",
        "myself ourselves yourself himself herself themselves",
        "and or but if so when yet",
        "could should would must may",
        "now not never ever once then",
        "either neither each both any",
        "some many most much more almost all",
        "up down over under out in",
        "here there where why how",
        "bad worse worst",
        "old older oldest",
        "brother brothers",
        "man men",
    ],
)
def test_no_word_is_put_for_another_of_its_kind(unlike):
    for typed, other in permutations(unlike.split(), 2):
        said, edit = f"Dogs chased {typed} today", f"Dogs chased {other} today"
        assert fidelity.faults(said, edit), edit
        assert salvage.in_part(said, edit) == said


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("my friend was hit by husband", "My friend was hit by my husband."),
        ("he said i was rude and left", "He said I was rude, and I left."),
        ("he said i was rude and left", "He said I was rude, and he left."),
        ("my cousin brother left", "My cousin's brother left."),
        ("i was happy there", "I am happy there."),
    ],
)
def test_an_edit_doesnt_settle_whose_or_when_for_the_person(said, edit):
    assert fidelity.faults(said, edit)
    assert text.folded(salvage.in_part(said, edit)) == text.folded(said)


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("i live in both country", "I live in both countries."),
        ("we paid 2 dollar more", "We paid 2 dollars more."),
        ("my english is no good", "My English is not good."),
        ("we met in the border", "We met at the border."),
        ("i think is better then before", "I think it's better than before."),
        ("i left with out my self respect", "I left without my self respect."),
        ("i live here since 2010", "I've lived here since 2010."),
        ("i taught my self", "I taught myself."),
    ],
)
def test_a_slip_of_grammar_that_has_one_reading_is_mended(said, edit):
    assert fidelity.faults(said, edit) == []


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("nadie los busca paso algo parecido", "Nadie los busca? Pasó algo parecido."),
        ("nadie los busca", "¿Nadie los busca?"),
        ("they never came back", "They never came back?"),
    ],
)
def test_a_statement_typed_without_a_full_stop_doesnt_become_a_question(said, edit):
    assert fidelity.faults(said, edit) == ["changes the tone"]
    assert {"?", "¿"}.isdisjoint(salvage.in_part(said, edit))


@pytest.mark.parametrize("marks", MARKS)
@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("he said {}go home{} and they are right", "He said, {}Go home, and they are right.{}"),
        ("he said {}go home and they are thieves{}", "He said, {}Go home,{} and they are thieves."),
        ("{}they are thieves he said{}", "They are thieves, {}he said.{}"),
        ("he said {}go home.", "He said, {}Go home.{}"),
        ("my friend helped me", "My {}friend{} helped me."),
        ("he said {}go home{} and my friend helped", "He said {0}go home{1} and my {0}friend{1} helped."),
    ],
)
def test_no_words_pass_into_a_quotation_or_out_of_one(said, edit, marks):
    said, edit = said.format(*marks), edit.format(*marks)
    assert "changes a quotation" in fidelity.faults(said, edit)
    kept = salvage.in_part(said, edit)
    assert [*map(text.folded, text.quotations(kept))] == [*map(text.folded, text.quotations(said))]


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("my parents house was small", "My parents' house was small."),
        ('he said "you dont belong" to me', 'He said, "You don\'t belong," to me.'),
        ('he called me "thief" in the shop', 'He called me "a thief" in the shop.'),
        ("he called my brohter 'theif'.", "He called my brother 'thief.'"),
    ],
)
def test_a_quotation_is_still_mended(said, edit):
    assert fidelity.faults(said, edit) == []


@pytest.mark.parametrize(
    ("said", "edit"),
    [
        ("Lad's 31 and in our box room.", "Lads, 31, and in our box room."),
        ("My sister’s in trouble.", "My sisters in trouble."),
        ("They know we're here.", "They know were here."),
    ],
)
def test_a_typed_apostrophe_stays(said, edit):
    assert "swaps a word" in fidelity.faults(said, edit)
    assert salvage.respelled(said, edit) == said


def test_its_is_still_mended():
    assert fidelity.faults("the town lost it's mill", "The town lost its mill.") == []
