"""Checks of the words on a study's pages: placeholders, priming and what is still in English."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import Any

from axle_desktop.language import right_to_left, root
from axle_desktop.placeholders import PLACEHOLDER
from axle_desktop.study import templates
from axle_desktop.study.defaults import default_interview
from axle_desktop.study.languages.sources import sources
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.places import strings, value_at
from axle_desktop.study.problems import Problem, error, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import FormStage, InterviewStage, ItemsStage
from axle_desktop.study.terms import Place
from axle_desktop.study.wording import app_words
from axle_desktop.text import find_phrases

_BEFORE_FIRST_ITEM = ("common", "consent", "receipt", "support", "pause", "stop", "handover")
_SHOWN = ("title", "body", "prompt", "needs", "decline")


def _key(place: Place) -> str:
    return ".".join(key for key in place[1:] if isinstance(key, str))


def _texts(study: Study) -> list[tuple[Place, str]]:
    return list(strings(study.text.model_dump(exclude={"checks"}), ("text",)))


def problems(study: Study) -> Iterator[Problem]:
    for place, text in _texts(study):
        if not text:
            yield error(place, f"{_key(place)} is empty. Write its text.")
            continue
        used, wanted = (set(PLACEHOLDER.findall(each)) for each in (text, value_at(app_words(), place[1:])))
        for name in sorted(used - wanted):
            remedy = "Use " + " or ".join(f"{{{each}}}" for each in sorted(wanted)) if wanted else "Remove it"
            yield error(place, f"{_key(place)} has the unknown placeholder {{{name}}}. {remedy}.")
        for name in sorted(wanted - used):
            yield warning(
                place, f"{_key(place)} lacks the placeholder {{{name}}}, so that value isn't shown."
            )


def priming(study: Study) -> Iterator[Problem]:
    """An arm that is compared with one that tells of their own life mustn't be led to think of theirs."""
    design = study.design
    telling = [any(stage.gives_account for stage in arm.stages) for arm in design.arms]
    forms = {form.id: (index, form) for index, form in enumerate(design.forms)}
    early: dict[Place, tuple[str, str]] = {}
    for number, arm in enumerate(design.arms):
        if telling[number] or not any(telling) or not arm.has(ItemsStage):
            continue
        texts = [each for each in _texts(study) if each[0][1] in _BEFORE_FIRST_ITEM]
        for index, stage in enumerate(takewhile(lambda each: not isinstance(each, ItemsStage), arm.stages)):
            texts += strings(stage.model_dump(), ("design", "arms", number, "stages", index))
            if isinstance(stage, FormStage) and stage.form in forms:
                at, form = forms[stage.form]
                texts += strings(form.model_dump(), ("design", "forms", at))
        early |= {place: (arm.id, text) for place, text in texts if place[-1] not in ("id", "form")}
    for place, (name, text) in early.items():
        if words := find_phrases(text, study.text.checks.identity_words):
            framing = f"{_key(place)} has identity framing ({', '.join(words)})"
            yield warning(
                place, f"{framing}, which the {name} arm would meet before its first item. Reword it."
            )


def language(study: Study) -> Iterator[Problem]:
    study = in_language(study)
    design, code = study.design, root(study.design.language)
    if right_to_left(design.language) and not design.right_to_left:
        mirror = f"The language {design.language} is written from right to left. Turn right_to_left on."
        yield warning(("design", "right_to_left"), mirror)
    if code == "en":
        return
    shipped = [templates.study(name).model_dump(include={"design", "text"}) for name in templates.NAMES]
    english = {text for _, text in strings(shipped) if re.search(r"\w", text)}
    used = {each.place for each in sources(study)} - (
        {("text", "handover", name) for name in ("code", "wrong_code")} if study._format1 else set()
    )
    same = [place for place, text in _texts(study) if text in english and place in used]
    pages = strings(design.model_dump(include={"arms", "forms", "labelling"}), ("design",))
    same += [
        place
        for place, text in pages
        if text in english and place[-1] in _SHOWN and not (place[-1] == "title" and "questions" in place)
    ]
    if design.has(InterviewStage):
        same += _same(study.interview.model_dump(), default_interview().model_dump(), ("interview",))
    for _, run in groupby(same, lambda place: place[:2]):
        places = list(run)
        names = ", ".join(dict.fromkeys(map(_key, places)))
        yield warning(places[0], f"Still in English: {names}. Translate or replace it.")


def _same(own: dict[str, Any], english: dict[str, Any], place: Place) -> Iterator[Place]:
    """The interview's settings that are as the English ones are."""
    for key, value in english.items():
        if key == "axes":
            scripts = {question for axis in value for question in axis["scripted"]}
            shared = (index for index, axis in enumerate(own[key]) if scripts & {*axis["scripted"]})
            yield from ((*place, key, index, "scripted") for index in shared)
        elif isinstance(value, dict):
            yield from _same(own[key], value, (*place, key))
        elif key in ("first_words", "yes_and_no"):
            continue  # These may be left in English.
        elif isinstance(value, str | tuple) and own[key] == value and re.search(r"\w", str(value)):
            yield (*place, key)
