"""A researcher's own voice: trying dictation with it, and recording a study's paragraphs."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.speech.dictation import Take
from axle_desktop.speech.listener import Listener
from axle_desktop.speech.sound import RATE
from axle_desktop.study import clips, speech
from axle_desktop.study.schema import Study
from axle_desktop.workflows import speech_models, transcribing

_ENDINGS = (".wav", ".mp3", ".ogg", ".opus", ".flac")


class Trial:
    """Dictation as a participant would have it. Nothing is kept."""

    def __init__(self) -> None:
        self._loaded: tuple[str, Listener] | None = None

    def begin(self, model: str, code: str) -> Take:
        languages, file = [transcribing.whisper_code(code)], speech_models.require(model)
        if self._loaded is None or self._loaded[0] != model:
            self.close()
            self._loaded = model, transcribing.listener(file)
        return Take(self._loaded[1], languages)

    def close(self) -> None:
        if self._loaded:
            self._loaded[1].close()
            self._loaded = None


class Recorder:
    """One paragraph, in memory."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self.wav = b""
        """Whole once the take is over."""
        self.take = Take(None, keep=lambda: self)

    def add(self, sound: bytes) -> None:
        self._blocks.append(sound)

    def close(self) -> None:
        with wave.open(out := io.BytesIO(), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(b"".join(self._blocks))
        self.wav = out.getvalue()


@dataclass(frozen=True)
class Paragraph:
    words: str
    heard_in: str
    recorded: bool


def script(study: Study, code: str) -> list[Paragraph]:
    own, otherwise = (
        clips.Clips(study, code).files,
        "offline voice" if speech.voice(code) else "can’t be heard",
    )
    return [
        Paragraph(each, "your recording" if each in own else otherwise, each in own)
        for each in clips.script(study, code)
    ]


def write_script(paragraphs: Sequence[Paragraph], path: Path) -> None:
    """For someone who records elsewhere: each paragraph under the number that its file should have."""
    files.write_text(
        path, "\ufeff" + "".join(f"{n}\n{each.words}\n\n" for n, each in enumerate(paragraphs, 1))
    )


def numbered_in(folder: Path, paragraphs: Sequence[Paragraph]) -> dict[str, Path]:
    """By paragraph, the sounds in a folder that are named for its number, such as 12.wav."""
    sounds = (each for each in sorted(folder.glob("*")) if each.suffix.lower() in _ENDINGS)
    numbered = {int(each.stem): each for each in sounds if each.stem.isdecimal()}
    if found := {each.words: numbered[n] for n, each in enumerate(paragraphs, 1) if n in numbered}:
        return found
    raise BadInput(
        f"{folder} has no sound that is named for a paragraph's number, such as 12.wav. Rename them."
    )
