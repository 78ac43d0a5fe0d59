"""Whether this laptop can hear and be heard. Each gives a fault in words, or nothing."""

import time
from contextlib import closing

from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.llm import catalogue
from axle_desktop.progress import Progress
from axle_desktop.speech.microphone import Microphone
from axle_desktop.speech.sound import RATE, SECOND
from axle_desktop.speech.speaker import Playback
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.workflows import speech_models, transcribing
from axle_desktop.workflows.aloud import Aloud

_LISTENING_SECONDS, _TONE_SECONDS, _PITCH = 1.5, 0.6, 440


def microphone() -> str:
    try:
        with closing(Microphone()) as own:
            time.sleep(_LISTENING_SECONDS)
    except AxleError as error:
        return str(error)
    muted = tr("The microphone gives no sound. Unmute it, and allow axle to use it in the system’s settings.")
    return muted * (own.dead_seconds >= own.seconds)


def _tone() -> Playback:
    import numpy as np

    at = np.arange(round(_TONE_SECONDS * RATE))
    return Playback(
        (6_000 * np.sin(2 * np.pi * _PITCH * at / RATE) * np.hanning(len(at))).astype(np.int16), RATE
    )


def speaker(study: Study) -> str:
    """It counts in the offline voice, or else plays a tone. Only a person can tell whether that came out."""
    code = next(filter(study.design.speech.reads, study.language_codes), "")
    try:
        with closing(Aloud(in_language(study, code))) as aloud:
            sound = aloud.sound("1, 2, 3") or _tone()
        sound.play()
    except AxleError as error:
        return str(error)
    time.sleep(sound.seconds + _TONE_SECONDS)
    sound.pause()
    return ""


def model(study: Study, progress: Progress) -> str:
    """Its files are checked against their hashes, and it is loaded."""
    found = speech_models.of_study(study)
    if found is None:
        name = study.design.speech.model
        return tr("{name} isn’t here, so people can only type. Add it on the Models page.", name=name)
    catalogue.verify(found, progress)
    with closing(transcribing.listener(found)) as listener:
        listener.hear(bytes(SECOND), last=True)
    return ""
