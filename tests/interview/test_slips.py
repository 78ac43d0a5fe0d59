"""A word of the dictionary that was typed for another is put right only if the model is sure of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.interview import slips
from axle_desktop.interview.editor import Editor
from axle_desktop.llm.model import Completion, Lane, never
from axle_desktop.study import templates
from tests.support.talk import ScriptedModel

EDITOR = Editor(templates.study())
SAID, EDIT = "We prey there every weak.", "We pray there every week."


class Copier(ScriptedModel):
    """It writes `edit`. `keeps` is how likely it is to copy a word instead: an even chance, if not given."""

    def __init__(self, edit, keeps, **options):
        super().__init__(edit=lambda _: edit, **options)
        self.keeps = keeps

    def complete(self, request, cancelled=never):
        if request.lane != Lane.EDIT or not request.choices:
            return super().complete(request)
        chance = self.keeps.get(request.choices[0].split()[0].rstrip("."), 0.5)
        return Completion(chances=(chance, 1 - chance))


def mended(said, model):
    return EDITOR.mended(said, model.complete) or said


@pytest.mark.parametrize(
    ("keeps", "kept"),
    [
        ({"prey": 0, "weak": 0.001}, EDIT),
        ({"prey": 0, "weak": 0.05}, "We pray there every weak."),
        ({"prey": 0.05, "weak": 0}, "We prey there every week."),
        ({}, SAID),
    ],
)
def test_each_slip_is_mended_only_if_the_model_is_sure_of_it(keeps, kept):
    assert mended(SAID, Copier(EDIT, keeps)) == kept


def test_a_slip_is_mended_though_the_rest_of_the_edit_is_refused():
    model = Copier("Sadly, we pray there no more.", {"prey": 0})
    assert mended("We prey there.", model) == "We pray there."


@pytest.mark.parametrize(
    "model",
    [
        Copier(EDIT, {"prey": 0, "weak": 0, "scarred": 0}),
        Copier(EDIT, {"prey": 0, "weak": 0}, able=False),
        Copier(EDIT, {"prey": 0, "weak": 0}, verdicts={"Edited: We pray": "changed"}),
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
    assert mended(said, Copier(f"People said {other} then.", {typed: 0})) == said


def test_a_word_is_not_taken_out_of_a_rewording():
    said = "He leads while discussing this topic."
    assert mended(said, Copier("He leads the discussion of this topic.", {"discussing": 0})) == said


def test_the_model_weighs_both_words_where_its_edit_has_one():
    [swap] = slips.swaps("i couldn't breath at all", "I couldn't breathe at all.")
    assert (swap.before, swap.readings) == ("I couldn't", (" breath at all.", " breathe at all."))


@given(st.lists(st.sampled_from(["weak", "prey", "fiends", "the", "Ana", "road", "5", "我"]), max_size=12))
def test_mending_slips_changes_no_other_word(words):
    right = {"weak": "week", "prey": "pray", "fiends": "friends"}
    edited = [right.get(word, word) for word in words]
    model = Copier("", dict.fromkeys(right, 0))
    said = slips.mended(" ".join(words), " ".join(edited), EDITOR.reading, model.complete)
    assert all(word in pair for word, *pair in zip(said.split(), words, edited, strict=True))
