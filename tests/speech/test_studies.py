"""What a study says about speech: its checks, its own recordings, its stick and the laptop's readiness."""

from axle_desktop.study import folder
from axle_desktop.study.checks import check
from axle_desktop.study.clips import Clips
from axle_desktop.workflows import doctor, speech_models, stick, studies
from axle_desktop.workflows.aloud import Aloud
from axle_desktop.workflows.editing import Draft
from tests.support.speech import librivox, speaking_study
from tests.support.vaults import amended, make_lead


def told(study):
    return " ".join(each.message for each in check(study))


def test_the_check_says_what_cannot_be_spoken_or_heard_in_a_language():
    study = amended(speaking_study("blank", dictation=["lg"], read_aloud=["lg"]), language="lg")
    assert "Whisper doesn't know Ganda (lg)" in told(study) and "no offline voice for Ganda" in told(study)
    assert "must keep its recordings" in told(speaking_study("blank", record_only=["en"]))
    assert "no speech model called huge" in told(speaking_study("blank", model="huge"))


def test_a_researchers_recording_is_saved_with_the_study_and_played_in_place_of_the_voice(tmp_path):
    draft, path = Draft(speaking_study("blank", read_aloud=["en"])), librivox()[1][0]
    draft.take_clips("en", dict.fromkeys(["Number {number} of {total}", "Not at all"], path))
    folder.create(tmp_path / "study", draft.review().study)
    study = studies.review(tmp_path / "study").study
    clips = Clips(study, "en")
    assert clips.file_for("Number 3 of 20") and clips.file_for("1 Not at all")
    assert not clips.file_for("Not at all sure") and not Clips(study, "es").file_for("Not at all")
    assert 2.9 < Aloud(study).sound("Not at all").seconds < 3.2
    next((tmp_path / "study" / "media").iterdir()).unlink()
    assert "is missing" in " ".join(each.message for each in studies.review(tmp_path / "study").problems)


def test_the_speech_model_goes_on_the_stick_and_from_there_to_a_laptop(whisper_tiny, tmp_path, monkeypatch):
    (drive := tmp_path / "stick").mkdir()
    with make_lead(tmp_path / "lead.axle", study := speaking_study("blank")) as lead:
        prepared = stick.prepare(lead, drive, [])
    monkeypatch.setenv("AXLE_MODELS", str(tmp_path / "models"))
    assert speech_models.of_study(study) is None
    stick.take_model(next(prepared.folder.glob("*.axlekit")), study)
    assert speech_models.of_study(study).parts == whisper_tiny.parts


def test_doctor_tries_the_microphone_and_the_speaker_and_stops_no_session(room, no_models):
    def examined():
        checks = doctor.examine(speaking_study("blank", read_aloud=["en"]), None)
        assert doctor.Verdict.FAILED not in {each.verdict for each in checks}
        return {each.name: each.detail for each in checks}

    with room.say(librivox()[0][0]) as talk, room.overheard() as heard:
        found = examined()
        assert found["Microphone"] == "It picks up sound." and "can only type" in found["Speech model"]
        room.control("set-source-mute", "microphone", "1")
        assert "Unmute it" in examined()["Microphone"]
        talk.terminate()
    assert any(heard[0])
    room.close()
    found = examined()
    assert "No microphone" in found["Microphone"] and "No speaker" in found["Speaker"]
