"""Checks of speech: what can't be spoken or heard, by language."""

from collections.abc import Iterator

from axle_desktop import language
from axle_desktop.study import clips, speech
from axle_desktop.study.checks import media
from axle_desktop.study.problems import Problem, error, excerpt, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage

_PLACE = ("design", "speech")
_MOST_NAMED = 5


def problems(study: Study) -> Iterator[Problem]:
    wanted = study.design.speech
    if wanted.dictation and wanted.model not in speech.pinned():
        known = ", ".join(speech.pinned())
        yield error(
            (*_PLACE, "model"), f"There is no speech model called {wanted.model}. Choose from {known}."
        )
    if wanted.record_only and not wanted.keep_recordings:
        message = "A study that only records must keep its recordings. Turn on “keep recordings”."
        yield error((*_PLACE, "record_only"), message)
    for code in study.language_codes:
        yield from _speaking(study, code)
        if wanted.reads(code):
            yield from _hearing(study, code)
    if wanted.read_aloud and (ids := [item.id for item in study.items if item.image and not item.alt_text]):
        message = (
            f"These pictures can't be heard until they have a description: {excerpt(', '.join(ids), 80)}."
        )
        yield warning((*_PLACE, "read_aloud"), message)
    for clip in wanted.clips:
        if fault := media.examined(study, "sound", clip.file)[1]:
            yield error((*_PLACE, "clips"), f"The recording {clip.file} {fault}")


def _speaking(study: Study, code: str) -> Iterator[Problem]:
    wanted = study.design.speech
    if wanted.only_records(code):
        message = (
            f"Answers in {_named(code)} are only recorded, so the app can't notice distress in them. "
            "Have a host stay close."
        )
        yield warning((*_PLACE, "record_only"), message)
    elif speech.among(code, wanted.dictation) and not wanted.dictates(code):
        message = (
            f"Whisper doesn't know {_named(code)}. List it under “record only”, or answers must be typed."
        )
        yield warning((*_PLACE, "dictation"), message)


def _hearing(study: Study, code: str) -> Iterator[Problem]:
    if speech.voice(code):
        return
    own = clips.Clips(study, code).files
    if unheard := [each for each in clips.script(study, code) if each not in own]:
        named = "; ".join(f"“{excerpt(each, 40)}”" for each in unheard[:_MOST_NAMED])
        message = (
            f"There is no offline voice for {_named(code)}. Paragraphs that can't be heard until you record "
            f"them under Speech: {len(unheard)}, beginning with {named}."
        )
        yield warning((*_PLACE, "clips"), message)
    scripted = study.scripted(code) or study.design.model.scripted_questions
    made = ", or the model's questions" * (study.design.has(InterviewStage) and not scripted)
    message = f"In {_named(code)}, nobody can hear their own words, their receipt code or cards{made}."
    yield warning((*_PLACE, "read_aloud"), f"{message} A host must read those out.")


def _named(code: str) -> str:
    return f"{language.english_name(code)} ({code})"
