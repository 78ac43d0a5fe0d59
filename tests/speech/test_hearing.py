"""Whisper tiny behind the voice detector, on real recordings and on synthetic noises."""

import pytest

from axle_desktop.speech.phrases import FRAME, Phrases
from axle_desktop.speech.sound import SECOND
from axle_desktop.speech.whisper import before_loop
from axle_desktop.workflows import transcribing
from tests.support.commands import axle
from tests.support.speech import dictated, librivox, mostly_right, noises, silence


@pytest.mark.parametrize("name", ["silence", "hiss", "hum", "cough", "music"])
def test_what_is_not_speech_gives_no_words(listener, name):
    assert dictated(listener, noises()[name]) == ""


def test_words_arrive_before_the_end_and_a_crash_loses_none(listener):
    (first, said), (second, more) = librivox()[1], librivox()[4]
    sound = transcribing.recording(second)
    listener.begin(["en"])
    early = listener.hear(transcribing.recording(first) + silence(1))
    assert listener.hear(sound[:SECOND]) == ""
    listener.apart.process.kill()
    late = listener.hear(sound[SECOND:], last=True)
    assert mostly_right(said, early) and mostly_right(more, late)


def test_a_loop_is_cut_but_a_word_said_four_times_is_kept():
    assert before_loop(["so", *["thank", "you"] * 20]) == ["so", "thank", "you"]
    assert before_loop(["no"] * 4) == ["no"] * 4


def test_someone_who_never_pauses_is_cut_into_phrases_with_no_sound_lost():
    phrases, sound = Phrases(lambda frame: 1.0), bytes(range(256)) * (FRAME // 256) * 1_500
    cut = phrases.feed(sound) + phrases.finish()
    assert b"".join(cut) == sound and max(map(len, cut)) <= 15 * SECOND


def test_transcribe_prints_the_words_and_explains_bad_input(whisper_tiny, tmp_path):
    path, said = librivox()[1]
    assert mostly_right(said, axle("transcribe", path, "--model", "whisper-tiny").stdout)
    (broken := tmp_path / "note.wav").write_bytes(b"RIFF")
    for arguments, told in (
        ([broken], "note.wav is damaged"),
        ([tmp_path / "gone.wav"], "can't be read"),
        ([path, "--language", "lg"], "doesn’t know the language lg"),
        ([path, "--model", "huge"], "no speech model called huge"),
    ):
        assert told in axle("transcribe", *arguments, fails=True).output
