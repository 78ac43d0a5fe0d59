"""Real recordings, made-up noises, Whisper tiny, and a sound server of the tests' own."""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from axle_desktop import text
from axle_desktop.errors import AxleError
from axle_desktop.records import events as ev
from axle_desktop.session.speaking import Said
from axle_desktop.speech.sound import RATE, SECOND
from axle_desktop.speech.tape import Tape
from axle_desktop.workflows import speech_models, transcribing
from tests.support.models import CACHE
from tests.support.vaults import scripted_template

LIBRIVOX = Path("/usr/share/pocketsphinx/test/data/librivox")
"""Five sentences of Sense and Sensibility, from Debian's pocketsphinx-testdata."""
MODELS = os.environ.get("AXLE_MODELS") or str(CACHE / "models")


def librivox():
    """Each recording's file, and its words."""
    if not LIBRIVOX.is_dir():
        pytest.skip("pocketsphinx-testdata isn't installed")
    lines = re.findall(r"<s> (.*) </s> \((.*)\)", (LIBRIVOX / "transcription").read_text())
    return [(LIBRIVOX / f"{name}.wav", words) for words, name in lines]


def word_errors(said, heard):
    """How many words are wrong, missing or added; and how many were said."""
    return Levenshtein.distance(text.folded(said), text.folded(heard)), len(text.folded(said))


def mostly_right(said, heard):
    """Whisper tiny's slips differ from one processor to another."""
    wrong, words = word_errors(said, heard)
    return wrong <= max(3, words / 5)


def silence(seconds):
    return bytes(2 * round(seconds * RATE))


def noises():
    """By name, six synthetic seconds of each."""
    rng, at = np.random.default_rng(0), np.arange(6 * RATE) / RATE
    hiss = rng.normal(0, 1, len(at))
    burst = np.exp(-((at % 1.5) % 0.45) * 18) * (at % 1.5 < 0.9)
    pitch = 220 * 2 ** (np.array([0, 4, 7, 12, 7, 4])[(at * 3).astype(int) % 6] / 12)
    made = {
        "silence": 0 * at,
        "hiss": 0.05 * hiss,
        "hum": sum(0.2 / n * np.sin(2 * np.pi * 50 * n * at) for n in range(1, 8)),
        "cough": 0.25 * burst * np.convolve(hiss, np.ones(8) / 3, "same"),
        "music": sum(0.2 / n * np.sin(2 * np.pi * n * pitch * at) for n in (1, 2, 3))
        * np.exp(-(at * 3 % 1) * 3),
    }
    return {name: (each.clip(-1, 1) * 32_767).astype(np.int16).tobytes() for name, each in made.items()}


def dictated(listener, sound, languages=("en",), *, digits=False):
    """The words, with the sound given a second at a time."""
    listener.begin(languages, digits=digits)
    starts = range(0, len(sound), SECOND)
    return "".join(listener.hear(sound[at : at + SECOND], last=at == starts[-1]) for at in starts).strip()


@pytest.fixture(scope="session")
def _whisper_tiny():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AXLE_MODELS", MODELS)
        try:
            return speech_models.find("whisper-tiny") or speech_models.get("whisper-tiny")
        except AxleError as error:
            pytest.skip(f"Whisper tiny can't be had: {error}")


@pytest.fixture
def whisper_tiny(_whisper_tiny, monkeypatch):
    monkeypatch.setenv("AXLE_MODELS", MODELS)
    return _whisper_tiny


@pytest.fixture(scope="module")
def listener(_whisper_tiny):
    with closing(transcribing.listener(_whisper_tiny)) as own:
        yield own


class Room:
    """A PulseAudio server. What is played into `mouth` comes out of its microphone."""

    def __init__(self, folder):
        self.address = f"unix:{folder}/socket"
        self._environment = os.environ | {
            "HOME": folder,
            "XDG_RUNTIME_DIR": folder,
            "PULSE_SERVER": self.address,
        }
        modules = (
            f"module-native-protocol-unix auth-anonymous=1 socket={folder}/socket",
            "module-null-sink sink_name=speaker norewinds=1",
            f"module-null-sink sink_name=mouth rate={RATE} channels=1 norewinds=1",
            "module-remap-source source_name=microphone master=mouth.monitor",
        )
        self.server = subprocess.Popen(
            [
                "pulseaudio",
                "-n",
                "--exit-idle-time=-1",
                "--use-pid-file=no",
                *(f"--load={each}" for each in modules),
            ],
            env=self._environment,
            stderr=subprocess.DEVNULL,
        )
        while self.control("set-default-source", "microphone"):
            assert self.server.poll() is None
            time.sleep(0.05)
        self.control("set-default-sink", "speaker")

    def control(self, *words):
        return subprocess.run(["pactl", *words], env=self._environment, capture_output=True).returncode

    def say(self, path):
        """Returns the process that is playing it."""
        return subprocess.Popen(
            ["paplay", "--device=mouth", "--latency-msec=100", path], env=self._environment
        )

    @contextmanager
    def overheard(self):
        """Gives a list, which afterwards holds all that came out of the speaker."""
        heard = []
        command = (
            f"parec --device=speaker.monitor --rate={RATE} --channels=1 --format=s16le --latency-msec=50"
        )
        with tempfile.TemporaryFile() as file:
            with subprocess.Popen(command.split(), env=self._environment, stdout=file) as recorder:
                try:
                    yield heard
                finally:
                    recorder.terminate()
            file.seek(0)
            heard.append(file.read())

    def close(self):
        self.server.terminate()
        self.server.wait()


@pytest.fixture
def room(monkeypatch):
    if not (shutil.which("pulseaudio") and shutil.which("pactl")):
        pytest.skip("PulseAudio isn't installed")
    with tempfile.TemporaryDirectory() as folder, closing(Room(folder)) as own:
        monkeypatch.setenv("PULSE_SERVER", own.address)
        yield own


def speaking_study(name="axle", **speech):
    """A template with scripted interviews, in which English is dictated with Whisper tiny."""
    return scripted_template(name, speech={"model": "whisper-tiny", "dictation": ["en"]} | speech)


def recorded(engine, words="", sound=None):
    """A take whose recording is on the shelf, made without a microphone. Without words, it only recorded."""
    recording = ev.Recording(name=secrets.token_hex(16), key=secrets.token_hex(32))
    tape = Tape(engine.vault.shelf.path(engine.here.session.id, recording.name), recording.key)
    tape.add(sound or noises()["music"][:SECOND])
    tape.close()
    return Said(words=words, seconds=1, model="whisper-tiny" * bool(words), recording=recording)
