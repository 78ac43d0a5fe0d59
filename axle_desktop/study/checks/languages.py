"""Checks of a study's languages: what each lacks, and whether it can notice distress."""

from collections.abc import Iterator
from dataclasses import replace

from axle_desktop import language
from axle_desktop.study.checks import glyphs, media, questions, topics
from axle_desktop.study.interview import HEARING
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import State, Translation, translation
from axle_desktop.study.problems import Problem, error, repeats, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place

_MOST_NAMED, _MOST_ITEMS_NAMED = 8, 3
_FAULTS = {
    State.MISSING: "Untranslated",
    State.STALE: "Stale, since its source has changed",
    State.BROKEN: "A placeholder is lost or unknown",
}


def problems(study: Study) -> Iterator[Problem]:
    for index, code in repeats(each.id for each in study.languages):
        yield error(("languages", index), f"The study has the language {code} twice. Remove one.")
    if not translation(study).watches_for_distress:
        yield warning(("interview", "distress"), _no_distress_list(study.design.language))
    yield from _examples(translation(study), ("prompts", HEARING))
    for index, own in enumerate(study.languages):
        if own.id != study.design.language:
            yield from _language(translation(study, own.id), ("languages", index))
            yield from _examples(translation(study, own.id), ("languages", index))


def _no_distress_list(code: str) -> str:
    return (
        f"There is no distress list in {language.english_name(code)}, so a real session can't start in it. "
        "Have someone local write one."
    )


def _keys(keys: list[str]) -> str:
    if len(of_items := {key for key in keys if key.startswith("items.")}) > _MOST_ITEMS_NAMED:
        keys = [f"{len(of_items):,} parts of items", *(key for key in keys if key not in of_items)]
    return ", ".join(keys[:_MOST_NAMED]) + f" and {len(keys) - _MOST_NAMED:,} more" * (
        len(keys) > _MOST_NAMED
    )


def _language(own: Translation, place: Place) -> Iterator[Problem]:
    name = f"{language.english_name(own.code)} ({own.code})"
    for state, fault in _FAULTS.items():
        if keys := [each.source.key for each in own.lacking if each.state is state]:
            yield warning(
                place,
                f"{name} isn't offered to participants until this is mended in the translators' sheet. "
                f"{fault}: {_keys(keys)}.",
            )
    if not own.watches_for_distress:
        yield warning(place, _no_distress_list(own.code))
    shared = [
        each for each in own.entries if each.source.sort is Sort.MEDIUM and each.state is not State.DONE
    ]
    if keys := [each.source.key for each in shared]:
        yield warning(
            place,
            f"{name} has no current picture or sound of its own for {_keys(keys)}. "
            "Name one in the translators' sheet, or the same file if it holds no words.",
        )
    if own.lacking:
        return
    known = {each.message for each in _faults(own.base)}
    for each in _faults(own.study):
        if each.message not in known:
            yield replace(each, place=place, message=f"In {name}: {each.message}")


def _examples(own: Translation, place: Place) -> Iterator[Problem]:
    keys = [source.key for source, text in own.examples.items() if not text]
    if 0 < len(keys) < len(own.examples) and not own.study.in_english:
        yield warning(
            place,
            f"The model will miss more refusals in {language.english_name(own.code)} ({own.code}) until all "
            f"its examples are translated in the translators' sheet. Untranslated or stale: {_keys(keys)}.",
        )


def _faults(study: Study) -> Iterator[Problem]:
    """Those that a translation can bring into a sound study."""
    for check in (glyphs.problems, media.problems, questions.problems, topics.interview_problems):
        yield from check(study)
