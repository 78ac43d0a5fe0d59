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
