import pytest

from axle_desktop.records import events as ev
from axle_desktop.study.stages import StepKind
from axle_ui.participant.narrative import NarrativePage
from tests.support.sitting import Sitting, type_into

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
