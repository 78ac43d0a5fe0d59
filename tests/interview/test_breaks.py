"""A run-on gets its commas, but is never cut in two: its second half may be someone else's words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop import text
from axle_desktop.interview import breaks
from axle_desktop.interview.editor import Editor
from axle_desktop.study import templates
from axle_desktop.study.languages.translating import in_language
from tests.support.talk import ScriptedModel


def mended(said, edit, code=""):
    study = in_language(templates.study("rumours"), code)
    return Editor(study).mended(said, ScriptedModel(edit=lambda _: edit).complete)


@pytest.mark.parametrize(
    ("said", "edit", "kept"),
    [
        (
            "the village had it that we steal we never wash",
            "The village had it that we steal. We never wash.",
            "The village had it that we steal; we never wash.",
        ),
        ("he said im lazy i should go", "He said I'm lazy. I should go.", "He said I'm lazy; I should go."),
        ("he said go its not home", "He said go. It's not home.", "He said go; it's not home."),
        ("they laughed but i stayed", "They laughed. But I stayed.", "They laughed, but I stayed."),
        (
            "they think I'll steal, I'm still using",
            "They think I'll steal. I'm still using.",
            "They think I'll steal, I'm still using.",
        ),
        ("they say im lazy, i drink", "They say I'm lazy, and I drink.", "They say I'm lazy, I drink."),
        ("he says we steal we lie", "He says we steal and we lie.", "He says we steal; we lie."),
        ("it occured nd we left", "It occurred, and we left.", "It occurred, and we left."),
        ("we left ahmed stayed", "We left. Ahmed stayed.", "We left; Ahmed stayed."),
        ("we left Rose stayed", "We left. Rose stayed.", "We left; Rose stayed."),
        ("we left (twice) she stayed", "We left (twice). She stayed.", "We left (twice); she stayed."),
        ("we left.she stayed", "We left. She stayed.", "We left. She stayed."),
        ("i met Mr Khan", "I met Mr. Khan.", "I met Mr. Khan."),
        ('he said "go home" we left', 'He said "go home." We left.', 'He said "go home." We left.'),
    ],
)
def test_an_edit_ends_a_sentence_only_where_the_person_did_or_a_quotation_does(said, edit, kept):
    assert mended(said, edit) == kept


@pytest.mark.parametrize(("joint", "stands"), [(",", True), (", and", False)])
def test_a_reply_that_takes_from_its_question_gets_no_new_and_either(joint, stands):
    said, asked = "that im lazy, i drink", "What do the neighbours say?"
    edit = f"The neighbours say that I'm lazy{joint} I drink."
    assert Editor(templates.study()).stands_for(said, edit, asked, ScriptedModel().complete) is stands


@pytest.mark.parametrize(
    ("code", "said", "edit", "kept"),
    [
        ("es", "dicen que roban no pagan", "Dicen que roban. No pagan.", "Dicen que roban, no pagan."),
        ("es", "hable con el Ana no", "Hablé con él. Ana no.", "Hablé con él, Ana no."),
        (
            "es",
            "me paro yo solo iba al trabjo",
            "Me paró; yo solo iba al trabajo.",
            "me paró; yo solo iba al trabjo",
        ),
        ("ar", "يقولون اننا نسرق لا نعمل", "يقولون اننا نسرق. لا نعمل.", "يقولون اننا نسرق، لا نعمل."),
    ],
)
def test_another_language_gets_its_own_comma(code, said, edit, kept):
    assert mended(said, edit, code) == kept


@pytest.mark.parametrize(
    ("said", "edit", "comma", "kept"),
    [
        (
            "他们说我们偷东西我们不工作",
            "他们说我们偷东西。我们不工作。",
            "，",
            "他们说我们偷东西，我们不工作。",
        ),
        ("वे कहते हैं हम चोर हैं हम गंदे हैं", "वे कहते हैं हम चोर हैं। हम गंदे हैं।", ", ", "वे कहते हैं हम चोर हैं, हम गंदे हैं।"),
        ("öyle diyorlar ırk önemli", "Öyle diyorlar. Irk önemli.", ", ", "Öyle diyorlar, ırk önemli."),
    ],
)
def test_any_script_is_joined_as_it_was_typed(said, edit, comma, kept):
    assert breaks.unsplit(said, edit, comma) == kept


@pytest.mark.parametrize(
    ("said", "copy", "edit", "kept"),
    [
        ("no not really at all", "No, not really at all.", "Hardly.", "no, not really at all"),
        ("it shut he left", "It shut down. He left.", "It closed. He left.", "it shut. He left"),
        ("it shut, he left", "It shut. He left.", "It closed.", "it shut. He left"),
        ("it shut: he left", "It shut. He left.", "It closed.", "it shut: he left"),
        ("it shut so he left", "It shut. He left.", "It closed.", "it shut so he left"),
        ("the land her man left her", "The land, her man left her.", "A land her man left.", None),
        ("my aunt who was kind", "My aunt, who is kind.", "She went.", None),
    ],
)
def test_a_copys_break_is_taken_only_between_the_same_words(said, copy, edit, kept):
    assert breaks.copied(said, copy, edit) == (kept or said)


WORDS = st.lists(st.sampled_from(["they", "say", "Ana", "i", "don't", "5", "but", "él"]), min_size=1)
MARKS = st.lists(st.sampled_from([" ", ", ", ". ", "; ", "! "]), min_size=1)


def with_marks(words, marks):
    return "".join(word + marks[n % len(marks)] for n, word in enumerate(words)).strip()


@given(WORDS, MARKS, st.sampled_from(["", ", "]))
def test_one_typed_sentence_stays_one_with_all_its_words(words, marks, comma):
    said = " ".join(words)
    kept = breaks.unsplit(said, with_marks(words, marks), comma)
    assert len(text.sentences(kept)) == 1
    assert text.folded(kept) == text.folded(said)


@given(WORDS, WORDS, MARKS)
def test_whatever_the_copy_its_breaks_change_no_word(words, copied, marks):
    said = " ".join(words)
    assert text.folded(breaks.copied(said, with_marks(copied, marks), "")) == text.folded(said)
