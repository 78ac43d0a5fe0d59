"""Checks of speech: what can't be spoken or heard, by language."""

from collections.abc import Iterator

from axle_desktop import language
from axle_desktop.study import speech
from axle_desktop.study.problems import Problem, error, excerpt, warning
from axle_desktop.study.schema import Study

_PLACE = ("design", "speech")


def problems(study: Study) -> Iterator[Problem]:
    wanted = study.design.speech
    if wanted.dictation and wanted.model not in speech.pinned():
        known = ", ".join(speech.pinned())
        yield error((*_PLACE, "model"), f"There is no speech model called {wanted.model}. Choose from {known}.")
    for code in wanted.dictation:
        if not speech.whisper_code(code):
            message = f"Whisper doesn't know {_named(code)}, so answers in it must be typed."
            yield warning((*_PLACE, "dictation"), message)
    for code in wanted.read_aloud:
        if not speech.voice(code):
            message = f"There is no voice for {_named(code)}, so no page can be heard in it."
            yield warning((*_PLACE, "read_aloud"), message)
    if wanted.read_aloud and (ids := [item.id for item in study.items if item.image and not item.alt_text]):
        message = f"These pictures can't be heard until they have an alt_text: {excerpt(', '.join(ids), 80)}."
        yield warning((*_PLACE, "read_aloud"), message)


def _named(code: str) -> str:
    return f"{language.english_name(code)} ({code})"
