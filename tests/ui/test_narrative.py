import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from axle_desktop.records import events as ev
from axle_desktop.session.engine import LoadedModel
from axle_desktop.study.stages import StepKind
from axle_ui.participant.narrative import NarrativePage
from tests.support.sitting import Sitting, type_into
from tests.support.talk import ScriptedModel

ANSWERS = (
    "I sat through a meeting like that, and the tenants were blamed for everything that went wrong.",
    "I'd rather not say.",
    "My grandfather ran a bakery, and he taught us to stay out of quarrels with the customers.",
    "What do you mean?",
    "I look for whoever is silent in the room, because they usually have the most to lose.",
)


@pytest.fixture
def sitting(person, lead):
    return Sitting.begin(person, lead, arm="elicitation", answers=ANSWERS).until(StepKind.NARRATIVE)


def test_what_was_left_out_is_shown_and_one_press_puts_it_back_in_its_place(person, sitting):
    page, words = sitting.screen.page, sitting.words.narrative
    person.look(sitting.screen, "narrative-left-out")
    assert ANSWERS[1] in person.reads(page) and ANSWERS[1] not in page.sentences.toPlainText()
    person.click(page, words.put_back)
    person.look(sitting.screen, "narrative-put-back")
    told = [*ANSWERS[:3], ANSWERS[4]]
    assert page.sentences.toPlainText().split() == " ".join(told).split()

    after_a_crash = person.show(NarrativePage(sitting.engine.here))
    after_a_crash.restore(page.draft())
    assert person.reads(after_a_crash) == person.reads(page)

    person.click(page, words.accept)
    session = sitting.engine.here.session
    assert session.narrative.split() == " ".join(told).split()
    assert ANSWERS[1] not in session.last(ev.NarrativeDrafted).text


def test_putting_back_keeps_what_the_person_has_rewritten(person, qtbot, sitting):
    page, words = sitting.screen.page, sitting.words.narrative
    person.click(page, words.edit)
    type_into(qtbot, page.fields["text"], " And more.")
    person.click(page, words.put_back)
    person.click(page, words.put_back)
    assert words.left_out not in person.reads(page)
    person.click(page, words.save)
    assert sitting.engine.here.session.narrative.endswith(f"And more.\n\n{ANSWERS[1]}\n\n{ANSWERS[3]}")


SLIPS = (
    "We was blamed for everything that went wrong at the 🏠 meeting, and my freind was blamed too.",
    "I'd rather not say.",
    "My grandfather ran a bakery in the town. He was a costumer for the theatre too, and taught us to sew.",
    *ANSWERS[3:],
)


def underlined(reading):
    blocks = map(reading.document().findBlockByNumber, range(reading.document().blockCount()))
    parts = (each.fragment() for block in blocks for each in block.begin())
    return [each.text() for each in parts if each.charFormat().fontUnderline()]


def test_the_models_changes_are_underlined_and_one_press_undoes_a_sentences(person, qtbot, lead, tiny_gguf):
    def edit(said):
        return said.replace("We was", "We were").replace("freind", "friend").replace("costumer", "customer")

    model = LoadedModel(tiny_gguf, ScriptedModel("?", edit=edit))
    sitting = Sitting.begin(person, lead, arm="elicitation", answers=SLIPS, model=model)
    page, words = sitting.until(StepKind.NARRATIVE).screen.page, sitting.words.narrative
    person.look(sitting.screen, "narrative-changed")
    assert underlined(page.sentences) == ["were", "friend", "customer"]
    assert words.changed_hint in person.reads(page)
    page.sentences.choose(1)
    assert words.undo not in person.reads(page)
    qtbot.keyClick(page.sentences, Qt.Key.Key_Down)
    person.look(sitting.screen, "narrative-undo")
    assert "He was a costumer for the theatre too, and taught us to sew." in person.reads(page).splitlines()
    assert words.changed_hint in person.reads(page)
    page.sentences.setFocus()
    page.sentences.focusNextChild()
    assert page.focusWidget() is person.find(page, words.undo)
    with qtbot.waitSignal(page.renewed):
        person.click(page, words.undo)
    assert underlined(page.sentences) == ["were", "friend"] and words.undo not in person.reads(page)
    person.click(page, words.put_back)

    after_a_crash = person.show(NarrativePage(sitting.engine.here))
    after_a_crash.restore(page.draft())
    assert after_a_crash.sentences.toPlainText() == page.sentences.toPlainText()
    assert after_a_crash.answer() == page.answer() and not after_a_crash.has_typing

    person.click(page, words.accept)
    session = sitting.engine.here.session
    assert session.narrative.split() == " ".join([edit(SLIPS[0]), *SLIPS[1:3], SLIPS[4]]).split()
    assert "customer" in session.last(ev.NarrativeDrafted).text


def test_a_narrative_that_no_model_changed_says_nothing_of_changes(person, sitting):
    page, words = sitting.screen.page, sitting.words.narrative
    assert words.source_hint in person.reads(page) and underlined(page.sentences) == []


@pytest.mark.parametrize("size", [(1366, 768), (800, 600)])
def test_in_a_long_narrative_the_chosen_sentence_and_its_answer_are_both_in_view(person, qtbot, lead, size):
    answers = [
        " ".join(f"We took the {line} bus number {n} home each night." for n in range(12)) for line in "ABCDE"
    ]
    sitting = Sitting.begin(person, lead, arm="elicitation", answers=answers).until(StepKind.NARRATIVE)
    page = sitting.screen.page
    sitting.screen.resize(*size)
    for presses, answer in ((1, answers[0]), (40, answers[3])):
        for _ in range(presses):
            qtbot.keyClick(page.sentences, Qt.Key.Key_Down)
        person.settle()
        person.look(sitting.screen, f"narrative-long-{size[0]}-{presses}")
        [source] = [each for each in page.findChildren(QLabel) if each.text() == answer]
        assert not source.visibleRegion().isEmpty()
        assert all(map(page.sentences.viewport().visibleRegion().intersects, page.sentences.chosen_ends()))
