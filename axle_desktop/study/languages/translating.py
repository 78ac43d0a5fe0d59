"""A study in one of its languages, and what that language still lacks."""

from collections import deque
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from typing import Any

from axle_desktop import language
from axle_desktop.errors import BadInput
from axle_desktop.placeholders import PLACEHOLDER, Numbered
from axle_desktop.study import format1
from axle_desktop.study.defaults import default_interview, default_prompts
from axle_desktop.study.interview import HEARING, REMARKS, with_examples
from axle_desktop.study.languages.language import Translated
from axle_desktop.study.languages.sources import Sort, Source, examples, sources, unused, walk
from axle_desktop.study.schema import Study
from axle_desktop.study.wording import app_words

DISTRESS = "interview.distress"
_SAID = ("first_words", *REMARKS)
"""The optional lists that are said, not listened for. A language that lacks one goes without."""


class State(StrEnum):
    DONE = ""
    APPS = "the app's"
    """The app's own translation stands in."""
    MISSING = "missing"
    STALE = "stale"
    BROKEN = "placeholder"
    """Its placeholders aren't those of its source."""


@dataclass(frozen=True)
class Entry:
    source: Source
    text: str
    state: State
    met: bool = True
    """False for words about speech, in a language that has none."""

    @property
    def lacking(self) -> bool:
        """Whether it keeps the language from being offered."""
        needed = self.source.sort in (Sort.TEXT, Sort.LINES)
        return needed and self.met and self.state not in (State.DONE, State.APPS)


@cache
def app_sources() -> list[Source]:
    """The app's own words for participants, and its examples of theirs, in English."""
    words = {page: own for page, own in app_words().items() if page != "checks"}
    found = walk({"text": words, "interview": default_interview().model_dump()})
    return [*(each for each in found if each.sort is not Sort.LIMIT), *examples(default_prompts()[HEARING])]


def apps_own(code: str) -> dict[str, str]:
    """By English text, the app's translation of it."""
    held = language.catalogue(code).forms
    english = {each.text: each.text for each in app_sources() if language.root(code) == language.ENGLISH}
    return english | {
        text: forms[0] for (context, text), forms in held.items() if context == language.PARTICIPANT
    }


class Translation:
    """Where one language of a study stands."""

    def __init__(self, study: Study, code: str) -> None:
        self.base, self.code, self._own = study, code, code == study.design.language

    @cached_property
    def entries(self) -> list[Entry]:
        """A translation follows its source text to wherever that is moved, renamed or repeated."""
        texts, apps = self.base.language(self.code).texts, apps_own(self.code)
        by_key = {each.id: each for each in texts}
        by_source = {each.source: each for each in texts if not each.source.isdecimal()}
        found = []
        for source in sources(self.base):
            held = by_key.get(source.key)
            same = held if held and (held.source == source.text or source.sort is Sort.LIMIT) else None
            same = same or by_source.get(source.text)
            if same:
                whole = set(PLACEHOLDER.findall(same.text)) == set(PLACEHOLDER.findall(source.text))
                found.append(Entry(source, same.text, State.DONE if whole else State.BROKEN))
            elif source.may_be_the_apps and (text := apps.get(self._as_shipped(source))):
                found.append(Entry(source, text, State.APPS))
            elif self._own or not any(map(str.isalpha, source.text)):
                found.append(Entry(source, source.text, State.DONE))
            else:
                found.append(Entry(source, held.text if held else "", State.STALE if held else State.MISSING))
        idle = set(unused(self.base, self.code))
        return [replace(each, met=False) if each.source.place in idle else each for each in found]

    @staticmethod
    def _as_shipped(source: Source) -> str:
        """A distress list that holds English phrases is given the app's list in other languages too."""
        english = default_interview().distress
        return (
            "\n".join(english)
            if source.key == DISTRESS and {*english} & {*source.text.split("\n")}
            else source.text
        )

    @cached_property
    def lacking(self) -> list[Entry]:
        scripted = self.base.scripted(self.code)
        return [
            each
            for each in self.entries
            if each.lacking and not (scripted and "never_ask" in each.source.place)
        ]

    @property
    def watches_for_distress(self) -> bool:
        """Whether it has a distress list in this language, and not only the English one."""
        own = set(self.study.interview.distress) if self._own else set[str]()
        own |= {
            line for each in self.entries if each.source.key == DISTRESS for line in each.text.splitlines()
        }
        english = {*default_interview().distress, *format1.layout()["english_distress"]}
        return bool(own if language.root(self.code) == language.ENGLISH else own - english)

    @cached_property
    def examples(self) -> dict[Source, str]:
        """Each of the model's examples, with its current wording in this language or with none."""
        english = {each.text for each in app_sources() if language.root(self.code) != language.ENGLISH}
        return {
            each.source: each.text * (each.state in (State.DONE, State.APPS) and each.text not in english)
            for each in self.entries
            if each.source.sort is Sort.EXAMPLE
        }

    @property
    def has_own_examples(self) -> bool:
        """Whether all are translated, and some by the study and not the app."""
        apps = apps_own(self.code)
        return all(self.examples.values()) and any(
            text not in (source.text, apps.get(source.text)) for source, text in self.examples.items()
        )

    @cached_property
    def study(self) -> Study:
        """The study as a participant in this language meets it. Its ids are the same in all of them."""
        base, code = self.base, self.code
        if self._own and language.root(code) == language.ENGLISH and not base.languages:
            return base
        changes: dict[Any, Any] = {"languages": ()}
        if not self._own:
            changes["design"] = {"language": code, "right_to_left": language.right_to_left(code)}
            changes["interview"] = {"stemmer": _stemmer(code), "common_words": ()}
        if self.examples and all(self.examples.values()):
            changes["prompts"] = {HEARING: with_examples(base.prompts[HEARING], [*self.examples.values()])}
        for entry in (each for each in self.entries if each.source.sort is not Sort.EXAMPLE):
            holder = changes
            for key in entry.source.place[:-1]:
                holder = holder.setdefault(key, {})
            holder[entry.source.place[-1]] = self._value(entry)
        study: Study = _changed(base, changes)
        study._base = base
        return study

    def _value(self, entry: Entry) -> object:
        source = entry.source
        if source.sort is Sort.LIMIT:
            return int(entry.text if entry.text.isdecimal() and len(entry.text) < 7 else source.text)
        if source.key == DISTRESS:  # People mix languages, so every list is watched for.
            others = (each.text for own in self.base.languages for each in own.texts if each.id == DISTRESS)
            return tuple(
                dict.fromkeys(filter(None, "\n".join([entry.text, source.text, *others]).splitlines()))
            )
        foreign = language.root(self.code) != language.root(self.base.design.language)
        if foreign and source.place[-1] in _SAID and not entry.text:
            return ()
        text = entry.text or source.text
        if source.sort in (Sort.LINES, Sort.AID):
            return tuple(line.strip() for line in text.splitlines() if line.strip())
        return text if language.zero(self.code) == "0" else Numbered.of(text, language.zero(self.code))


def _stemmer(code: str) -> str:
    import snowballstemmer

    name = language.english_name(language.root(code)).lower()
    return name if name in snowballstemmer.algorithms() else ""


def _changed(part: Any, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    if isinstance(part, dict):
        return part | changes
    if isinstance(part, tuple):
        return tuple(_changed(each, changes[at]) if at in changes else each for at, each in enumerate(part))
    return part.model_copy(update={key: _changed(getattr(part, key), each) for key, each in changes.items()})


_RECENT: deque[Translation] = deque(maxlen=64)


def translation(study: Study, code: str = "") -> Translation:
    """Without a code, that of the language in which the study was written."""
    base = study.base
    code = code or base.design.language
    found = next((each for each in tuple(_RECENT) if each.base is base and each.code == code), None)
    if found is None:
        _RECENT.appendleft(found := Translation(base, code))
    return found


def in_language(study: Study, code: str = "") -> Study:
    return translation(study, code).study


def has_examples_in_its_language(study: Study) -> bool:
    """Whether every example by which the model hears an answer was written or translated for this session."""
    if study.in_english:
        return True
    foreign = examples(default_prompts()[HEARING])
    if study.design.language != study.base.design.language:
        foreign += examples(study.base.prompts[HEARING])
    return {each.text for each in foreign}.isdisjoint(each.text for each in examples(study.prompts[HEARING]))


def offered(study: Study) -> list[str]:
    """The languages for sessions. One that lacks a text is held back, so that no page is in two."""
    own, *others = study.language_codes
    return [own, *(code for code in others if not translation(study, code).lacking)]


def named(study: Study, typed: str) -> str:
    """The code of one of the study's languages, however it or its name is spelt."""
    for wanted in (typed, language.code_for(typed) or ""):
        for code in study.language_codes:
            if code.casefold().replace("_", "-") == wanted.strip().casefold().replace("_", "-"):
                return code
    raise BadInput(f"The study isn't written in {typed}. It has {', '.join(study.language_codes)}.")


def with_apps_words(study: Study) -> Study:
    """With the app's translations written in, so that a version's hash covers all that participants read."""
    if format1.unchanged(study):
        return study
    frozen = study
    for code in study.language_codes:
        entries = translation(study, code).entries if language.root(code) != language.ENGLISH else ()
        apps = {each.source.key: each for each in entries if each.state is State.APPS}
        if apps:
            kept = [each for each in study.language(code).texts if each.id not in apps]
            kept += [
                Translated(id=key, source=each.source.text, text=each.text) for key, each in apps.items()
            ]
            frozen = frozen.with_language(study.language(code).model_copy(update={"texts": tuple(kept)}))
    return frozen
