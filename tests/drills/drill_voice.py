"""A whole session of `rumours` by speaking, listening and pressing, through a real sound server."""

from contextlib import closing

import numpy as np
import pytest
import soundfile

from axle_desktop.records import spoken
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Setup
from axle_desktop.speech.process import Apart
from axle_desktop.workflows.hosting import Station
from axle_ui.participant.screen import SessionScreen
from tests.drills.rig import report, rounds
from tests.support import answering
from tests.support.speech import librivox, speaking_study
from tests.support.vaults import make_lead

PATIENCE = 120_000


@pytest.mark.skipif(rounds(False, True), reason="takes as long as the talk does")
def drill_no_key_is_pressed(person, room, whisper_tiny, tmp_path, monkeypatch):
    with closing(Apart("axle_desktop.speech.espeak.Espeak")) as voice:
        sound, rate = voice.call("say", "Twenty five.", "en")
    soundfile.write(number := tmp_path / "number.wav", np.frombuffer(sound, np.int16), rate)
    study = speaking_study("rumours", read_aloud=["en"])
    few = study.design.labelling.model_copy(update={"per_person": 3, "attention_checks": 0})
    study = study.model_copy(update={"design": study.design.model_copy(update={"labelling": few})})

    def say(_, field, words):
        [dictation] = (each for each in screen.page.dictations if field.isAncestorOf(each))
        person.click(dictation, "Speak")
        with room.say(number if dictation.answer.digits else librivox()[0][0]) as talk:
            person.qtbot.waitUntil(lambda: talk.poll() is not None, timeout=PATIENCE)
        person.click(dictation, "Done")
        person.qtbot.waitUntil(lambda: not screen.page.speaking, timeout=PATIENCE)

    def hear(state):
        assert screen.reader.on
        person.look(screen, f"voice-{state.page}")

    monkeypatch.setattr(answering, "type_into", say)
    with make_lead(tmp_path / "lead.axle", study) as lead, closing(Station()) as station:
        engine = station.begin(lead, Setup(practice=True, arm="interview", language="en"))
        person.click(screen := person.show(SessionScreen(engine)), "Listen")
        answering.sit(person, screen, on_page=hear)
        session = engine.here.session
    modes = [each.how.mode for each in spoken.answers(session)]
    assert session.status is Status.COMPLETE and set(modes) == {"spoken"} and session.narrative
    report(f"a session with no key pressed: {len(modes)} spoken answers")
