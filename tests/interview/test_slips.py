"""A slip that no rule can tell from a meant word is put right only if the model is sure of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.interview import slips
from axle_desktop.interview.editor import Editor
from axle_desktop.llm.model import Completion, never
from axle_desktop.study import templates
from tests.support.talk import ScriptedModel

EDITOR = Editor(templates.study())
SAID, EDIT = "We prey there every weak.", "We pray there every week."


class Copier(ScriptedModel):
    """Left free, it rewrites too much. Made to copy, it changes only what is in `sure_of`."""

    def __init__(self, sure_of, **options):
        super().__init__(edit=lambda said: f"Sadly, {sure_of.get(said, said)}", **options)
        self.sure_of = sure_of

    def complete(self, request, cancelled=never):
        if not request.copies:
            return super().complete(request)
        return Completion(self.sure_of.get(request.message, request.message))


def mended(said, model):
    return EDITOR.mended(said, model.complete) or said


@pytest.mark.parametrize(
    ("said", "copy"),
    [
        (SAID, EDIT),
        (SAID, "We pray there every weak."),
        (SAID, SAID),
        ("I was far of home.", "I was far from home."),
        ("The boss did not pay to us.", "The boss did not pay us."),
        ("She corrects me front of them.", "She corrects me in front of them."),
        ("My son he refuses to speak it.", "My son refuses to speak it."),
        ("They gave us informations.", "They gave us information."),
    ],
)
def test_what_the_model_is_sure_of_is_mended_though_its_free_edit_is_refused(said, copy):
    assert mended(said, Copier({said: copy})) == copy


def test_a_slip_is_mended_though_another_change_of_the_copy_is_refused():
    model = Copier({"We prey there alone.": "We pray there together."})
    assert mended("We prey there alone.", model) == "We pray there alone."


@pytest.mark.parametrize(
    "model",
    [
        Copier({SAID: EDIT, "My mother dyed for a living.": "My mother died for a living."}),
        Copier({SAID: EDIT}, able=False),
        Copier({SAID: EDIT}, verdicts={"Edited: We pray": "changed"}),
    ],
    ids=["sure of too much", "unable to check", "finds it changed"],
)
def test_being_sure_is_not_enough(model):
    assert mended(SAID, model) == SAID


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("now", "not"),
        ("not", "now"),
        ("know", "no"),
        ("her", "here"),
        ("these", "they"),
        ("either", "neither"),
        ("illegal", "legal"),
        ("fair", "unfair"),
        ("exited", "expelled"),
        ("Mark", "mask"),
        ("seva", "served"),
    ],
)
def test_some_words_stay_however_sure_the_model_is(typed, other):
    said = f"People said {typed} then."
    assert mended(said, Copier({said: f"People said {other} then."})) == said


@pytest.mark.parametrize(
    ("said", "copy"),
    [
        ("My aunt be working nights.", "My aunt was working nights."),
        ("My aunt be working nights.", "My aunt works nights."),
        ("I might could go back.", "I might go back."),
        ("It wasn't until I left.", "It was only until I left."),
        ("I have few friends here.", "I have a few friends here."),
        ("My son he refuses.", "My son she refuses."),
        ("He leads while discussing this topic.", "He leads the discussion of this topic."),
    ],
)
def test_a_copy_cant_change_who_when_or_how_much(said, copy):
    assert mended(said, Copier({said: copy})) == said


@pytest.mark.parametrize(
    ("typed", "other", "copied", "kept"),
    [
        ("clemmed", "cleaned", "clemmed", "clemmed"),
        ("Clemmed", "cleaned", "Clemmed", "Clemmed"),
        ("dielacts", "dialects", "dialects", "dialects"),
        ("grandfater", "grandfather", "grandfater", "grandfather"),
        ("theyre", "they're", "theyre", "they're"),
    ],
)
def test_a_word_that_the_dictionary_lacks_stays_if_a_copy_keeps_it(typed, other, copied, kept):
    said = f"we said {typed} then"
    model = Copier({said: f"We said {copied} then."})
    model.edit = lambda _: f"We said {other} then."
    assert mended(said, model) == f"We said {kept} then."


@pytest.mark.parametrize(
    ("typed", "other", "kept"),
    [
        ("learnt", "learned", "learnt"),
        ("travelled", "traveled", "travelled"),
        ("organised", "organized", "organised"),
        ("honoured", "honored", "honoured"),
        ("stoped", "stopped", "stopped"),
        ("refered", "referred", "referred"),
        ("payed", "paid", "paid"),
        ("gived", "gave", "gave"),
        ("teached", "taught", "taught"),
    ],
)
def test_a_regions_spelling_stays_but_a_wrong_form_doesnt(typed, other, kept):
    model = ScriptedModel(edit=lambda _: f"We {other} it there.")
    assert mended(f"we {typed} it there", model) == f"We {kept} it there."


def test_an_is_taken_from_an_edit_that_is_refused():
    model = ScriptedModel(
        edit=lambda _: "Sadly it seemed like an honest job.", verdicts={"Edited: It was": "changed"}
    )
    assert mended("It was a honest job and a union one.", model) == "It was an honest job and a union one."


class Weigher(Copier):
    """It copies every word, but given the choice it is so `sure` of `form`."""

    def __init__(self, edit, form, sure=0.999, **options):
        super().__init__({}, **options)
        self.edit, self.form, self.certainty = lambda _: edit, form, sure

    def complete(self, request, cancelled=never):
        if not (request.choices and request.opening):
            return super().complete(request)
        right = [choice.split()[0].strip(".") == self.form for choice in request.choices]
        return Completion(chances=tuple(self.certainty if each else 1 - self.certainty for each in right))


NIGHTS = "My wife and I does nights.", "My wife and I work nights."


@pytest.mark.parametrize(
    ("said", "edit", "form", "kept"),
    [
        (*NIGHTS, "do", "My wife and I do nights."),
        (*NIGHTS, "work", NIGHTS[0]),
        (*NIGHTS, "did", NIGHTS[0]),
        ("We told evrybody there.", "We told everyone there.", "everybody", "We told everybody there."),
        ("They lost there house.", "They lost a home.", "their", "They lost their house."),
    ],
)
def test_a_slip_within_a_refused_change_gets_only_a_form_of_its_own(said, edit, form, kept):
    assert mended(said, Weigher(edit, form)) == kept


@pytest.mark.parametrize(
    "doubt", [{"sure": 0.9}, {"able": False}, {"verdicts": {"Edited: My wife and I do ": "changed"}}]
)
def test_a_form_stays_unless_the_model_is_sure_of_another_and_of_the_meaning(doubt):
    said, edit = NIGHTS
    assert mended(said, Weigher(edit, "do", **doubt)) == said


def test_a_sentence_whose_free_edit_is_sound_is_not_written_twice():
    model = ScriptedModel(edit=lambda _: "I was there.")
    assert mended("i was there", model) == "I was there."
    assert not any(request.copies for request in model.requests)


WORDS = st.lists(st.sampled_from(["weak", "of", "from", "the", "Ana", "road,", "not", "5", "我", "“go”"]))


@given(WORDS, WORDS)
def test_whatever_the_copy_a_name_a_number_a_denial_and_every_mark_stay(typed, copied):
    said = " ".join(typed)
    kept = slips.mended(said, lambda each: " ".join(copied) if each == said else each)
    for piece in ("Ana", "not", "5", "我", "road", ",", "“go”"):
        assert kept.count(piece) == said.count(piece)
