"""Trying dictation on a recording."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.language import code_for, tr
from axle_desktop.llm import devices
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.progress import Progress, silent
from axle_desktop.speech.listener import Listener
from axle_desktop.speech.sound import RATE, SECOND
from axle_desktop.study import speech
from axle_desktop.study.media import sounds
from axle_desktop.workflows import speech_models

_LARGEST_FILE = 500 * files.MB


def listener(model: ModelFile) -> Listener:
    return Listener(model.path.parent, devices.threads())


def resampled(sound: bytes, rate: int) -> bytes:
    """16-bit samples, at the speech model's rate."""
    import numpy as np
    from scipy.signal import resample_poly

    samples = resample_poly(np.frombuffer(sound, np.int16).astype(np.float32), RATE, rate)
    return samples.clip(-32_768, 32_767).astype(np.int16).tobytes()


def recording(path: Path) -> bytes:
    data = files.read_bytes(path, _LARGEST_FILE)
    try:
        samples, rate = sounds.samples(data)
    except BadInput as fault:
        raise BadInput(f"{path.name} {fault}") from None
    return samples.tobytes() if rate == RATE else resampled(samples.tobytes(), rate)


def _model(name: str | None) -> ModelFile:
    here = (entry.name for entry in speech_models.listing() if entry.installed)
    return speech_models.require(name.strip().lower() if name else next(here, speech.Speech().model))


def whisper_code(typed: str) -> str:
    if code := speech.whisper_code(typed) or speech.whisper_code(code_for(typed) or ""):
        return code
    raise BadInput(tr("Whisper doesn’t know the language {name}. Give a code such as en or es.", name=typed))


def phrases(listener: Listener, sound: bytes, languages: list[str], progress: Progress) -> Iterator[str]:
    """The words, as they would arrive if the sound came from a microphone."""
    listener.begin(languages)
    for at in range(0, len(sound), SECOND):
        progress(tr("Listening"), at, len(sound))
        yield listener.hear(sound[at : at + SECOND], last=at + SECOND >= len(sound))


def transcribe(
    path: Path, language: str | None = None, model: str | None = None, progress: Progress = silent
) -> str:
    """What dictation would hear. By default the language is detected, and the model is the best one here."""
    languages, sound = [whisper_code(language)] if language else [], recording(path)
    with closing(listener(_model(model))) as own:
        return "".join(phrases(own, sound, languages, progress)).strip()
