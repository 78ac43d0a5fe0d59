"""Speaking and listening on the real widgets, through a real sound server."""

from contextlib import ExitStack, closing

import pytest
from PySide6.QtWidgets import QLabel

from axle_desktop.records import events as ev
from axle_desktop.records import spoken
from axle_desktop.session.engine import Setup
from axle_desktop.study import folder
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import recordings
from axle_desktop.workflows.hosting import Station
from axle_ui.participant.screen import SessionScreen
from axle_ui.researcher.editor.editor import StudyEditor
from axle_ui.researcher.recordings import RecordingsPage
from tests.support import playing
from tests.support.sitting import type_into
from tests.support.speech import librivox, mostly_right, speaking_study
from tests.support.vaults import make_lead

PATIENCE = 60_000


@pytest.fixture
def begin(tmp_path):
    """Gives the engine of a practice session with an interview, before consent."""
    with ExitStack() as opened:

        def make(**speech):
            vault = opened.enter_context(make_lead(tmp_path / "lead.axle", speaking_study(**speech)))
            setup = Setup("A", practice=True, arm="elicitation", helped=True)
            return opened.enter_context(closing(Station())).begin(vault, setup)

        yield make


def screen_at(person, engine, step, **consent):
    if engine.state is None:
        engine.consent(**consent)
    playing.play(engine, step)
    screen = person.show(SessionScreen(engine))
    person.click(screen, "Go on")
    return screen


def speak(person, room, root, number, press="Speak"):
    """Press the button, and say one of the real recordings. Returns its words."""
    path, words = librivox()[number]
    person.click(root, press)
    with room.say(path) as talk:
        person.qtbot.waitUntil(lambda: talk.poll() is not None, timeout=PATIENCE)
    return words


def written(person, screen):
    person.qtbot.waitUntil(lambda: not screen.page.speaking, timeout=PATIENCE)
    return screen.page.typed


def test_spoken_words_arrive_can_be_said_again_and_wait_to_be_sent(person, room, whisper_tiny, begin):
    screen = screen_at(person, engine := begin(), StepKind.INTERVIEW)
    type_into(person.qtbot, screen.page.fields["text"], "Well.")
    speak(person, room, screen, 4)
    person.qtbot.waitUntil(lambda: "might" in screen.page.typed, timeout=PATIENCE)
    person.look(screen, "speech-dictating")
    screen.page.next.click()
    written(person, screen)
    assert not engine.here.session.turns

    said = speak(person, room, screen, 1, "Say it again")
    person.click(screen, "Done")
    answer = written(person, screen)
    assert answer.startswith("Well. ") and mostly_right(f"well {said}", answer)
    person.look(screen, "speech-dictated")
    person.click(screen, "Send")
    [stored] = spoken.answers(engine.here.session)
    assert (stored.text, stored.how.mode, stored.how.model) == (answer, "both", "whisper-tiny")
    assert not stored.how.recordings and not engine.vault.shelf.folder.exists()


def test_a_muted_unplugged_or_missing_microphone_loses_nothing(person, room, whisper_tiny, begin):
    screen = screen_at(person, engine := begin(), StepKind.INTERVIEW)
    unheard = engine.study.text.speech.unheard
    person.click(screen, "Speak")
    person.qtbot.waitUntil(lambda: unheard in person.reads(screen), timeout=PATIENCE)
    person.look(screen, "speech-muted")
    person.click(screen, "Done")
    assert written(person, screen) == ""

    said = speak(person, room, screen, 1)
    room.close()
    answer = written(person, screen)
    assert mostly_right(said, answer) and unheard in person.reads(screen)
    person.click(screen, "Say it again")
    assert unheard in person.reads(screen) and screen.page.typed == answer
    type_into(person.qtbot, screen.page.fields["text"], " So I typed.")
    person.click(screen, "Send")
    assert engine.here.session.turns[0].answer == f"{answer} So I typed."


def test_without_the_speech_model_the_session_is_typed(person, no_models, begin):
    screen = screen_at(person, begin(), StepKind.INTERVIEW)
    assert "Speak" not in person.reads(screen) and screen.page.fields["text"].box.isEnabled()


def test_consent_before_a_witness_and_the_hosts_help_are_recorded(person, no_models, begin):
    engine = begin(witnessed_consent=True, keep_recordings=True)
    screen = person.show(SessionScreen(engine))
    person.click(screen, engine.study.text.speech.witness)
    person.look(screen, "speech-consent")
    person.click(screen, "Begin")
    session = engine.here.session
    assert session.start.witnessed and not session.start.may_record and session.flags == {ev.Flag.HELPED}


def test_an_answer_that_is_only_recorded_outlives_a_kill_and_is_written_down_later(person, room, begin):
    engine = begin(record_only=["en"], keep_recordings=True)
    screen, vault = screen_at(person, engine, StepKind.INTERVIEW, may_record=True), engine.vault
    speak(person, room, screen, 1)
    person.qtbot.waitUntil(lambda: any(engine.draft().get("takes", {}).values()), timeout=PATIENCE)

    again = Station().resume(vault, engine.here.session.id)  # As if the app had died with the take running.
    resumed = screen_at(person, again, StepKind.INTERVIEW)
    assert again.speaking.playback(resumed.page.takes["text"]).seconds > 1
    screen.page.dictations[0].close_take()
    person.look(resumed, "speech-recorded")
    person.click(resumed, "Send")
    assert again.here.question.source == "scripted" and "(Skipped)" not in person.reads(resumed)

    page = person.show(RecordingsPage(vault))
    person.click(page, "Show practice sessions instead")
    assert again.here.session.turns[0].question.text in person.reads(page)
    with room.overheard() as heard:
        person.click(page, "Play")
        person.qtbot.waitUntil(lambda: "Pause" not in person.reads(page), timeout=PATIENCE)
    assert any(heard[0])
    person.qtbot.keyClicks(person.find(page, "Your transcript"), "He was not ill-disposed.")
    person.click(page, "Save the transcript")
    person.look(page, "speech-recordings")
    [found] = recordings.listing(vault, practice=True)
    assert (found.answer.text, found.transcript) == ("", "He was not ill-disposed.")


def test_a_scale_is_answered_by_listening_and_pressing(person, room, no_models, begin):
    screen = screen_at(person, engine := begin(read_aloud=["en"]), StepKind.ITEMS)
    reader, asked = screen.reader, engine.study.design.item_questions()

    def hears(words):
        def marked():
            return [each.text() for each in screen.findChildren(QLabel) if each.property("reading")]

        person.qtbot.waitUntil(lambda: any(words in each for each in marked()), timeout=PATIENCE)

    with room.overheard() as heard:
        person.click(screen, "Listen")
        hears("1 of 10")
        screen.page.fields["harm"].buttons[2].click()
        hears(asked["harm"].points[1].label)
        person.look(screen, "speech-reading")
        hears(asked["target"].prompt)
    assert any(heard[0]) and screen.page.answers()["harm"] == 2
    person.click(screen, "Take a break")
    hears("Take your time")
    person.click(screen, "Listen")
    assert not reader.busy
    room.close()
    person.click(screen, "Listen")
    person.qtbot.waitUntil(lambda: "can’t play the sound" in person.reads(screen), timeout=PATIENCE)


def test_the_editor_tries_dictation_and_records_a_paragraph(person, room, whisper_tiny, tmp_path):
    folder.create(tmp_path / "study", speaking_study("blank", read_aloud=["en"]))
    editor = person.show(StudyEditor(tmp_path / "study"))
    person.click(editor, "Speech")
    person.look(editor, "speech-editor")
    speak(person, room, editor, 1)
    person.click(editor, "Done")
    person.qtbot.waitUntil(lambda: "young man" in person.reads(editor), timeout=PATIENCE)
    person.click(editor, "Your own recordings of the pages")
    speak(person, room, editor, 1, "Record")
    person.click(editor, "Done")
    person.qtbot.waitUntil(lambda: "Recorded: 1 of" in person.reads(editor), timeout=PATIENCE)
    editor._column.ensureWidgetVisible(person.find(editor, "Import a folder…"))
    person.look(editor, "speech-clips")
    person.click(editor, "Save")
    [clip] = editor.held.study.design.speech.clips
    assert (tmp_path / "study" / "media" / clip.file).is_file()
