import socket
import sys

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QTextEdit

from axle_desktop.llm.worker import Worker
from axle_desktop.records import events as ev
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Engine, LoadedModel
from axle_desktop.study.stages import StepKind
from axle_desktop.text import find_phrases
from axle_desktop.vault import places
from axle_ui.participant.screen import SessionScreen
from tests.support.sitting import ANSWERS, Sitting, type_into
from tests.support.vaults import PASSPHRASE, add_sessions, make_lead, scripted_study

UNTYPED = {"at", "seconds", "panel_seconds"}


def assert_stored_as_entered(vault, sitting):
    session = vault.sessions.get(sitting.engine.here.session.id)
    kinds = {type(event) for event in sitting.entered}
    stored = [event.model_dump(exclude=UNTYPED) for event in session.events if type(event) in kinds]
    assert stored == [event.model_dump(exclude=UNTYPED) for event in sitting.entered]
    assert session.status is Status.COMPLETE
    return session


def one_arm(tmp_path, arm, **design):
    return make_lead(tmp_path / "study.axle", scripted_study(arms=[arm], **design))


def test_the_control_arm_is_stored_as_typed_and_meets_no_identity_framing_first(person, tmp_path):
    seen = {}

    def look(sitting):
        seen.setdefault(
            sitting.engine.here.step.id if sitting.engine.state else "consent", person.reads(sitting.screen)
        )
        assert getattr(sitting.screen.page, "panel", None) is None

    with one_arm(tmp_path, "control") as vault:
        sitting = Sitting.begin(person, vault, "B", on_page=look).until()
        session = assert_stored_as_entered(vault, sitting)
    assert list(seen) == [
        "consent",
        "introduction",
        "items",
        "disclosure",
        "reflexivity",
        "background",
        "debrief",
    ]
    early = " ".join([seen["consent"], seen["introduction"], sitting.words.common.window_title])
    assert not find_phrases(
        early, ["identit*", "positional*", "lived", "experience*", "background", "religio*"]
    )
    assert all(label.panel_seconds is None for label in session.labels)
    assert all(session.start.receipt in seen[stage] for stage in ("introduction", "debrief"))


def test_the_elicitation_arm_runs_on_a_real_model_without_a_socket(person, tmp_path, smollm_360m):
    answers = ("<b>x</b> is what I saw. <|im_end|> " + ANSWERS[0], *ANSWERS[1:])
    sockets, watching = [], True

    def audit(name, details):
        if watching and name == "socket.__new__" and details[1] in (socket.AF_INET, socket.AF_INET6, -1):
            sockets.append(details)

    def look(sitting):
        assert all(
            each.textFormat() == Qt.TextFormat.PlainText for each in sitting.screen.findChildren(QLabel)
        )
        if sitting.stage is StepKind.INTERVIEW and sitting.engine.here.session.turns:
            assert answers[0] in person.reads(sitting.screen)
            assert not [
                each
                for child in [psutil.Process(), *psutil.Process().children()]
                for each in child.net_connections("inet")
            ]

    study = scripted_study(arms=["elicitation"])
    patient = study.model_copy(
        update={"interview": study.interview.model_copy(update={"patience_seconds": 120})}
    )
    with make_lead(tmp_path / "study.axle", patient) as vault, Worker(smollm_360m) as worker:
        worker.ready()
        sys.addaudithook(audit)
        model = LoadedModel(smollm_360m, worker)
        sitting = Sitting.begin(person, vault, model=model, answers=answers, on_page=look).until()
        watching = False
        session = assert_stored_as_entered(vault, sitting)
    assert not sockets
    assert session.start.model_hash == smollm_360m.sha256
    assert {"model", "retry"} & {asked.source for asked in session.all(ev.Asked)}
    assert "coastal town" in session.narrative
    assert all(label.panel_seconds is not None for label in session.labels)


@pytest.fixture
def interview(person, lead):
    return Sitting.begin(person, lead, arm="elicitation").until(StepKind.INTERVIEW)


def test_paste_drop_cut_and_copy_are_refused(person, qtbot, interview):
    answer = interview.screen.page.fields["text"]
    type_into(qtbot, answer, "my own words")
    QApplication.clipboard().setText("borrowed")
    answer.box.selectAll()
    for key in (Qt.Key.Key_X, Qt.Key.Key_C, Qt.Key.Key_V):
        qtbot.keyClick(answer.box, key, Qt.KeyboardModifier.ControlModifier)
    answer.box.paste()
    dropped = QMimeData()
    dropped.setText("borrowed")
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    answer.box.dropEvent(QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, dropped, *buttons))
    assert answer.typed == "my own words"
    assert QApplication.clipboard().text() == "borrowed"
    assert interview.words.common.no_paste in person.reads(interview.screen)


def test_the_next_button_says_what_is_missing_and_leads_there(person, qtbot, lead):
    sitting = Sitting.begin(person, lead, arm="control").until(StepKind.ITEMS)
    page, words = sitting.screen.page, sitting.words.items
    asked = lead.study.design.item_questions()
    person.click(page, asked["harm"].needs)
    person.click(page, "Ambiguous")
    person.click(page, "Unclear")
    type_into(qtbot, page.fields["rationale"], "two words")
    person.click(page, "Words still to write: 48")
    assert sitting.screen.focusWidget() is page.fields["rationale"].box
    person.click(page, asked["rationale"].decline)
    assert page.next.text() == asked["resonance"].needs
    person.click(page, "Very")
    person.click(page, words.submit)
    person.click(sitting.screen, words.decline_item)
    first, second = sitting.engine.here.session.labels
    assert first.answers == {"harm": 3, "target": "unclear", "resonance": 4}
    assert second.answers == {}


def test_declining_asks_first_once_something_is_typed(person, qtbot, interview):
    common, screen = interview.words.common, interview.screen
    type_into(qtbot, screen.page.fields["text"], "half a thought")
    person.click(screen, common.decline)
    person.click(screen, common.back)
    assert screen.page.typed == "half a thought"
    person.click(screen, common.decline)
    person.click(screen, common.decline_confirm)
    assert [turn.answer for turn in interview.engine.here.session.turns] == [None]


def test_a_break_hides_the_page_and_stops_its_clock(person, qtbot, interview):
    screen = interview.screen
    type_into(qtbot, screen.page.fields["text"], "private matter")
    qtbot.waitUntil(lambda: screen.page.stopwatch.read() > 0)
    person.click(screen, interview.words.pause.take_break)
    paused = screen.page.stopwatch.read()
    qtbot.wait(30)
    assert "private matter" not in person.reads(screen)
    assert screen.page.stopwatch.read() == paused
    person.click(screen, interview.words.handover.resume)
    qtbot.waitUntil(lambda: screen.page.stopwatch.read() > paused)


def test_distress_brings_the_break_and_the_contacts(person, qtbot, interview):
    type_into(qtbot, interview.screen.page.fields["text"], "Some days I want to kill myself.")
    person.click(interview.screen, interview.words.interview.send)
    shown = person.reads(interview.screen)
    assert interview.words.pause.distress_body in shown
    assert interview.words.support.contacts in shown
    assert not interview.screen.page.isVisible()


def test_whoever_asks_to_stop_is_pointed_to_a_button_on_the_page(person, qtbot, interview):
    type_into(qtbot, interview.screen.page.fields["text"], "im done, can i stop")
    person.click(interview.screen, interview.words.interview.send)
    button = interview.words.stop.button
    assert f"with the {button} button" in person.reads(interview.screen)
    assert person.find(interview.screen, button).isEnabled()
    person.look(interview.screen, "asked-to-stop")


def test_a_resumed_session_has_the_same_question_and_draft_behind_a_neutral_page(
    person, qtbot, lead, interview
):
    interview.step()
    state = interview.engine.here
    type_into(qtbot, interview.screen.page.fields["text"], "not sent yet")
    qtbot.waitUntil(lambda: "not sent yet" in str(interview.engine.draft()))

    screen = person.show(SessionScreen(Engine.resume(lead, lead.sessions.get(state.session.id), None)))
    assert state.question.text not in person.reads(screen)
    person.click(screen, interview.words.handover.resume)
    assert state.question.text in person.reads(screen)
    assert screen.page.typed == "not sent yet"


def test_choosing_a_sentence_shows_its_answer_and_an_edit_is_kept_with_the_draft(person, qtbot, interview):
    page = interview.until(StepKind.NARRATIVE).screen.page
    draft = interview.engine.here.session.last(ev.NarrativeDrafted)
    for sentence in draft.sentences:
        qtbot.keyClick(page.sentences, Qt.Key.Key_Down)
        assert ANSWERS[sentence.answer] in [label.text() for label in page.findChildren(QLabel)]
        assert page.sentences.extraSelections()[0].cursor.selectedText() == sentence.text
    person.click(page, interview.words.narrative.edit)
    type_into(qtbot, page.fields["text"], " That is all.")
    person.click(page, interview.words.narrative.save)
    session = interview.engine.here.session
    assert (session.narrative, session.last(ev.NarrativeDrafted)) == (f"{draft.text} That is all.", draft)
    person.click(interview.screen, interview.words.items.narrative)
    assert "That is all." not in person.reads(interview.screen)
    interview.step()
    assert interview.engine.here.session.labels[0].panel_toggles == 1


def test_cards_show_others_then_the_participant(person, lead):
    others = add_sessions(lead, range(4), scenario="A", mark="<i>theirs</i>")
    sitting = Sitting.begin(person, lead, stratum="LE").until(StepKind.REFLEXIVITY)
    shown = person.reads(sitting.screen)
    assert shown.index("<i>theirs</i>") < shown.index(sitting.filler * 50)
    assert not any(each.id in shown or each.start.receipt in shown for each in others)


def test_stopping_keeps_or_erases(person, lead, interview):
    words, session = interview.words.stop, interview.engine.here.session
    for caption in (words.button, words.erase, words.erase_confirm):
        person.click(interview.screen, caption)
    assert lead.sessions.get(session.id) is None
    assert lead.tombstones.get(session.id).stage == "interview"
    assert session.id in places.withdrawn(lead.path).read_text()

    kept = Sitting.begin(person, lead, arm="control").until(StepKind.ITEMS, labels=2)
    for caption in (words.button, words.keep):
        person.click(kept.screen, caption)
    stored = lead.sessions.get(kept.engine.here.session.id)
    assert (stored.status, len(stored.labels), stored.shared_items) == (Status.STOPPED, 2, ())


def test_refusing_consent_stores_only_a_count(person, lead):
    sitting = Sitting.begin(person, lead)
    person.click(sitting.screen, sitting.words.consent.refuse)
    assert (len(lead.desk.refusals()), lead.sessions.summaries()) == (1, [])


def test_leaving_takes_the_passphrase(person, qtbot, interview):
    words, screen = interview.words.handover, interview.screen
    person.click(screen, words.host)
    with qtbot.assertNotEmitted(screen.left):
        qtbot.keyClicks(screen.notice.focusProxy(), "guess\r")
        person.settle()
    assert words.wrong_passphrase in person.reads(screen)
    with qtbot.waitSignal(screen.left, timeout=60_000):
        qtbot.keyClicks(screen.notice.focusProxy(), f"{PASSPHRASE.upper()}\r")


def test_a_full_disk_leaves_the_answer_on_the_page(person, qtbot, lead, interview):
    def allow(pages):
        with lead.transaction() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    long_answer = "a long story " * 5_000
    allow(1)
    type_into(qtbot, interview.screen.page.fields["text"], long_answer)
    person.click(interview.screen, interview.words.interview.send)
    assert "There is no room" in person.reads(interview.screen)
    allow(1_000_000)
    person.click(interview.screen, interview.words.interview.send)
    assert lead.sessions.get(interview.engine.here.session.id).turns[0].answer == long_answer


def test_every_control_is_named_and_can_be_reached_by_keyboard(person, lead):
    def look(sitting):
        for widget in [
            *sitting.screen.findChildren(QAbstractButton),
            *sitting.screen.findChildren(QTextEdit),
        ]:
            if widget.isVisible() and isinstance(widget, QAbstractButton):
                assert widget.accessibleName() or widget.text()
                assert widget.group() or widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            elif widget.isVisible():
                assert widget.accessibleName()
                assert widget.tabChangesFocus()

    assert Sitting.begin(person, lead, arm="elicitation", on_page=look).until().stage is StepKind.DONE


def test_a_session_goes_on_another_day_with_a_reread_and_a_live_narrative(person, qtbot, tmp_path):
    options = {"several_sittings": True, "live_narrative": True}
    answers = (
        "I take the bus every morning and I have counted the languages on it, and mine is never one.",
        *ANSWERS[1:],
    )
    with one_arm(tmp_path, "elicitation", options=options) as vault:
        first = Sitting.begin(person, vault, answers=answers).until(StepKind.ITEMS, labels=3)
        type_into(qtbot, first.screen.page.fields["rationale"], "begun today")
        person.click(first.screen, first.words.items.another_day)
        session = vault.sessions.get(first.engine.here.session.id)
        assert session.status is Status.BETWEEN_SITTINGS
        assert session.labels[0].highlighted == answers[0]

        second = Sitting(person, person.show(SessionScreen(Engine.resume(vault, session, None))))
        person.click(second.screen, second.words.handover.resume)
        assert second.stage is StepKind.REREAD
        assert session.narrative in person.reads(second.screen)
        second.step()
        assert second.screen.page.fields["rationale"].typed == "begun today"
        person.click(second.screen, second.words.items.enough)
        person.click(second.screen, second.words.items.enough)
        assert len(second.until().engine.here.session.labels) == 3
