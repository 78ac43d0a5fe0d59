"""Each kind of question, on the participant's real pages."""

import pytest
from PySide6.QtCore import Qt

from axle_desktop.records import events as ev
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.study import templates
from axle_desktop.study.kinds import KINDS
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import previewing
from axle_ui.participant import preview
from axle_ui.participant.questions import WIDGETS
from axle_ui.participant.screen import SessionScreen
from tests.support.answering import fill_in, sit
from tests.support.sitting import type_into
from tests.support.vaults import amended, make_lead, scripted_template


@pytest.fixture
def rumours(tmp_path):
    with make_lead(tmp_path / "rumours.axle", scripted_template("rumours")) as vault:
        yield vault


def screen_of(person, vault, arm):
    return person.show(
        SessionScreen(Engine(vault, vault.versions.current, Setup(practice=True, arm=arm), None))
    )


def resumed(person, screen):
    screen._drafts.flush()
    vault, session = screen.engine.vault, screen.engine.here.session
    again = person.show(SessionScreen(Engine.resume(vault, vault.sessions.get(session.id), None)))
    person.click(again, "Go on")
    return again


def test_every_kind_has_a_widget():
    assert set(WIDGETS) == set(KINDS)


@pytest.mark.parametrize("arm", ["interview", "story", "control"])
def test_a_whole_session_is_stored_as_it_was_entered(person, rumours, arm):
    screen = screen_of(person, rumours, arm)
    entered = sit(person, screen, on_page=lambda state: person.look(screen, f"rumours-{arm}-{state.step.id}"))
    session = rumours.sessions.get(screen.engine.here.session.id)
    assert [each.answers for each in session.events if isinstance(each, ev.Answering)] == entered
    assert len(session.labels) == 22
    assert all((label.panel_seconds is None) == (arm == "control") for label in session.labels)


def test_a_condition_an_other_and_a_number_follow_what_is_entered_and_survive_a_restart(
    person, qtbot, rumours
):
    screen = screen_of(person, rumours, "control")
    sit(person, screen, until=StepKind.FORM)
    fields, often = screen.page.fields, "How often is a health message forwarded to you in those groups?"
    type_into(qtbot, fields["years_volunteering"], "71")
    assert screen.page.next.text() == "The number must be 70 or less"
    qtbot.keyClick(fields["years_volunteering"].box, Qt.Key.Key_Backspace)
    assert often not in person.reads(screen)
    for caption in ("Chat groups on a phone", "Most days", "Somewhere else"):
        person.click(screen, caption)
    assert screen.page.next.text() == "Say what you mean by your choice"
    type_into(qtbot, fields["channels"].other, "<b>the market</b>")
    person.look(screen, "rumours-conditions")

    screen = resumed(person, screen)
    assert often in person.reads(screen) and "<b>the market</b>" in person.reads(screen)
    person.click(screen, "Chat groups on a phone")
    assert often not in person.reads(screen)
    for name in ("confidence_before", "checking_before"):
        screen.page.fields[name].buttons[False].click()
    person.click(screen, "Continue")
    answers = {"years_volunteering": 7, "channels": ("other",), "channels_other": "<b>the market</b>"}
    assert screen.engine.here.session.answers == answers


def test_words_are_marked_by_dragging_and_by_keyboard(person, qtbot, tmp_path):
    questions = [{"kind": "span", "id": "part", "prompt": "Mark it.", "passage": "👩🏽‍🚀 one two three four"}]
    with make_lead(
        tmp_path / "a.axle", amended(templates.study("blank"), labelling={"questions": questions})
    ) as vault:
        screen = screen_of(person, vault, "everyone")
        sit(person, screen, until=StepKind.ITEMS)
        text = screen.page.fields["part"].text
        places = [text.selection(at, at) for at in (6, 10)]
        first, last = (text.cursorRect(each.cursor).center() for each in places)
        qtbot.mousePress(text.viewport(), Qt.MouseButton.LeftButton, pos=first)
        qtbot.mouseMove(text.viewport(), last)
        qtbot.mouseRelease(text.viewport(), Qt.MouseButton.LeftButton, pos=last)
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Space):
            qtbot.keyClick(text, key)
        screen = resumed(person, screen)
        assert "Marked: one two … four" in person.reads(screen)
        person.click(screen, "Save and continue")
        assert screen.engine.here.session.labels[0].answers == {"part": ((5, 12), (19, 23))}


def test_a_scale_from_zero_tells_zero_from_declining(person, tmp_path):
    scale = {
        "kind": "scale",
        "id": "n",
        "prompt": "How many?",
        "first": 0,
        "points": [{}] * 3,
        "optional": True,
    }
    with make_lead(
        tmp_path / "a.axle", amended(templates.study("blank"), labelling={"questions": [scale]})
    ) as vault:
        screen = screen_of(person, vault, "everyone")
        sit(person, screen, until=StepKind.ITEMS)
        person.click(screen, "I’d rather not say")
        assert screen.page.answer().answers == {}
        person.click(screen, "0")
        assert resumed(person, screen).page.answer().answers == {"n": 0}


@pytest.mark.parametrize("way_out", ["Stop, and keep my answers", "Stop, and erase my answers", None])
def test_nobody_leaves_without_the_corrections_of_what_they_saw(person, rumours, way_out):
    screen = screen_of(person, rumours, "control")
    sit(person, screen, until=StepKind.ITEMS if way_out else StepKind.DEBRIEF)
    for _ in range(9 if way_out else 0):
        fill_in(person, screen)
    items = screen.engine.here.items[: 10 if way_out else None]
    for caption in ("Stop", way_out, "Yes, erase everything")[: 2 + ("erase" in way_out) if way_out else 0]:
        person.click(screen, caption)
    person.look(screen, f"rumours-corrections-{bool(way_out)}")
    corrected = {
        item.id for item in rumours.study.items if item.correction and item.correction in person.reads(screen)
    }
    assert corrected == {item.id for item in items if item.correction} != set()


@pytest.mark.parametrize("name", templates.NAMES)
def test_every_page_of_every_arm_can_be_previewed(person, name):
    study = templates.study(name)
    for arm in study.design.arms:
        for step in previewing.steps(study, arm.id):
            page = person.show(preview.page(study, arm.id, study.scenario_ids[0], step))
            assert "{" not in person.reads(page) and page.next.text()
            if step.kind is StepKind.ITEMS:
                asked = [
                    each for each in study.design.labelling.questions if each.applies(page.state.item.text)
                ]
                assert asked and all(each.prompt in person.reads(page) for each in asked)


def test_a_numbered_scale_is_one_evenly_spaced_row_under_its_labels(person, rumours):
    sit(person, screen := screen_of(person, rumours, "control"), StepKind.ITEMS)
    person.look(screen, "scale")
    places = [screen.page.fields["believable"].buttons[point].geometry() for point in range(1, 8)]
    assert len({each.top() for each in places}) == 1
    assert max(each.width() for each in places) - min(each.width() for each in places) <= 2
    assert "7 = Completely" in person.reads(screen)
