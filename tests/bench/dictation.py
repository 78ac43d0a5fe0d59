"""The wait after a spoken answer, and its word error, beside faster-whisper on the whole answer.

    python -m tests.bench.dictation [MODEL] [ANSWERS IN EACH LANGUAGE]

It needs faster-whisper with tokenizers<0.23, and Debian's asterisk-core-sounds-en, -en-wav, -es and -es-wav.
An answer is a minute of their voicemail prompts, one after another. Both sides use one thread, and the clock
is processor time: dictation is given the sound that would have arrived by then, so falling behind counts.
"""

import gzip
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

import numpy as np

from axle_desktop.llm import transfer
from axle_desktop.llm.manifest import Pin
from axle_desktop.progress import silent
from axle_desktop.speech.sound import SECOND
from axle_desktop.speech.transcriber import Transcriber
from axle_desktop.study import speech
from axle_desktop.workflows import speech_models, transcribing
from tests.support.speech import silence, word_errors

VOICES = {"en": "en_US_f_Allison", "es": "es_MX_f_Allison"}
MOST_WAIT, MOST_POINTS = 0.3, 2
_BETWEEN, _TO_PRESS, _STEP = 0.2, 0.3, 0.05
"""In seconds: between prompts, from the last one to the press of the button, and between readings."""


def answers(code):
    """Each one's sound and words. Prompts with digits or signs are left out, since their spelling varies."""
    sound, words = b"", ""
    with gzip.open(f"/usr/share/doc/asterisk-core-sounds-{code}/core-sounds-{code}.txt.gz") as listed:
        for name, _, said in (line.decode(errors="replace").partition(": ") for line in listed):
            path = Path("/usr/share/asterisk/sounds", VOICES[code], f"{name}.wav")
            plain = not set(said) & set("0123456789[(*#") and len(said.split()) >= 5
            if name.startswith(("vm-", "priv", "queue-", "ss-", "tt-")) and plain and path.is_file():
                sound, words = sound + silence(_BETWEEN) + transcribing.recording(path), f"{words} {said}"
                if len(sound) >= 58 * SECOND:
                    yield sound + silence(_TO_PRESS), words
                    sound, words = b"", ""


def dictate(transcriber, sound, code):
    """The words, and the wait for the last of them."""
    transcriber.begin([code], False)
    now, given, words = 0.0, 0, ""
    while given < len(sound):
        arrived, began = min(2 * round(now * SECOND / 2), len(sound)), time.process_time()
        words += transcriber.hear(sound[given:arrived], arrived == len(sound))[0]
        now, given = now + time.process_time() - began + _STEP, arrived
    return words, now - len(sound) / SECOND


def their_model(name, folder):
    """The same weights, with the tokeniser that faster-whisper also needs."""
    from faster_whisper import WhisperModel

    pin = Pin(**speech.pinned()[name])
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        transfer.download(pin, next(each for each in pin.files if "token" in each.name), Path(copy), silent)
        return WhisperModel(copy, compute_type="int8", cpu_threads=1)


def in_one_go(model, sound, code):
    began = time.process_time()
    segments, _ = model.transcribe(np.frombuffer(sound, np.int16).astype(np.float32) / 32_768, language=code)
    return "".join(each.text for each in segments), time.process_time() - began


def main(name="whisper-small", count="2"):
    folder = speech_models.require(name).path.parent
    cases = [(code, *each) for code in VOICES for each in list(answers(code))[: int(count)]]
    transcriber = Transcriber(folder, 1)
    ours = [dictate(transcriber, sound, code) for code, sound, _ in cases]
    print(f"{name}: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB at most, on Linux")
    model = their_model(name, folder)
    ratios, errors = [], np.zeros(3)
    for (code, sound, said), (heard, wait) in zip(cases, ours, strict=True):
        theirs, whole = in_one_go(model, sound, code)
        (wrong, words), their_wrong = word_errors(said, heard), word_errors(said, theirs)[0]
        ratios.append(wait / whole)
        errors += (wrong, their_wrong, words)
        print(
            f"{code}, {len(sound) / SECOND:.0f} s, {words} words: waited {wait:.1f} s against {whole:.1f} s "
            f"({wait / whole:.2f}); {wrong} errors against {their_wrong}",
            flush=True,
        )
    own, other = 100 * errors[:2] / errors[2]
    print(f"Wait: {mean(ratios):.2f} on average, and {max(ratios):.2f} at worst (at most {MOST_WAIT})")
    print(f"Word error: {own:.1f}% against {other:.1f}% (at most {MOST_POINTS} points more)")
    sys.exit(bool(max(ratios) > MOST_WAIT or own - other > MOST_POINTS))


if __name__ == "__main__":
    main(*sys.argv[1:])
