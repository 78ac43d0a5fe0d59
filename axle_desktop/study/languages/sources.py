"""Everything in a study that differs by language, and that its participants can meet."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from zlib import crc32

from axle_desktop.study.fields import entry_name
from axle_desktop.study.interview import HEARING, VERDICTS, dialogue, exchanges
from axle_desktop.study.kinds import Number, Several, Span, Text
from axle_desktop.study.places import within
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, ItemsStage, ReflexivityStage, StoryStage
from axle_desktop.study.terms import Place


class Sort(Enum):
    TEXT = auto()
    LINES = auto()
    """A list that every language needs, one entry to a line."""
    AID = auto()
    """A list that a language can do without."""
    LIMIT = auto()
    """A number of words. Without one of its own, a language has the study's."""
    MEDIUM = auto()
    """A picture's or a sound's name."""
    EXAMPLE = auto()
    """A sentence from which the model learns to tell a story from a refusal. Nobody else reads it."""


_SORTS = {
    name: sort
    for sort, names in {
        Sort.TEXT: "prompt body needs decline unit passage meaning theme vignette opening_question screener "
        "answer closing text context alt_text content_warning correction",
        Sort.LINES: "scripted after_distress after_confusion distress never_ask",
        Sort.AID: "first_words keywords never_say refusals confusion yes_and_no "
        "asks_about_study about_study asks_to_stop about_stopping moving_on",
        Sort.LIMIT: "fewest_words most_words thin_words question_words narrative_words",
        Sort.MEDIUM: "image sound",
    }.items()
    for name in names.split()
}
EXAMPLES = "examples."
"""How the key of each of the model's examples begins."""
_ONLY_IN = {"title": ("forms", "stages"), "label": ("options", "points")}
"""Elsewhere, these are names for reports."""
_FOR_THE_HOST = "common.window_title handover.passphrase handover.wrong_passphrase checks"


@dataclass(frozen=True)
class Source:
    place: Place
    key: str
    """The place by ids, which stays the same when entries are moved."""
    text: str
    sort: Sort

    @property
    def may_be_the_apps(self) -> bool:
        """Whether it stands where the app has words of its own."""
        return self.place[0] in ("text", "interview", "prompts")

    @property
    def where(self) -> str:
        path = self.key.removeprefix("design.").removeprefix("text.").replace("labelling", "item form")
        hints = {Sort.LIMIT: " (a number; optional)", Sort.AID: " (one to a line; optional)"}
        hints |= {Sort.LINES: " (one to a line)", Sort.MEDIUM: " (a file in the media folder; optional)"}
        hints |= {Sort.EXAMPLE: " (for the model, as a participant might type it; optional)"}
        return path.replace("_", " ").replace(".", " › ") + hints.get(self.sort, "")


def walk(value: Any, place: Place = (), key: tuple[str, ...] = ()) -> Iterator[Source]:
    """The sources in a study's plain values, whether or not anyone meets them."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from walk(inner, (*place, name), (*key, name))
    elif isinstance(value, tuple) and value and isinstance(value[0], dict):
        for index, inner in enumerate(value):
            yield from walk(inner, (*place, index), (*key, entry_name(inner, index)))
    elif value:
        name = str(place[-1])
        shown = place[0] == "text" or (len(place) > 2 and place[-3] in _ONLY_IN.get(name, ()))
        if sort := Sort.TEXT if shown else _SORTS.get(name):
            yield Source(
                place, ".".join(key), "\n".join(value) if isinstance(value, tuple) else str(value), sort
            )


def examples(prompt: str) -> list[Source]:
    """Those of the prompt by which the model hears an answer. None if it is malformed.

    A key comes from the words, since a number would pass to another example when one is put in.
    """
    messages = dialogue(prompt)[1:]
    pairs = [] if len(messages) % 2 else exchanges(messages)
    if any(verdict not in VERDICTS[HEARING] for _, verdict in pairs):
        return []
    return [
        Source(("prompts", HEARING, n), f"{EXAMPLES}{verdict}.{crc32(said.encode()):08x}", said, Sort.EXAMPLE)
        for n, (said, verdict) in enumerate(pairs)
    ]


def unused(study: Study, code: str = "") -> list[Place]:
    """The app's words that no page of this study has: in one language, or in any."""
    design, items = study.design, study.items
    asked = [*design.form_questions().values(), *design.labelling.questions, *design.demographics]
    kinds, talks = {type(each) for each in asked}, design.has(InterviewStage)
    several = [each for each in asked if isinstance(each, Several)]
    numbers = [each for each in asked if isinstance(each, Number)]
    choices = [each for each in asked if not isinstance(each, Text | Number | Span)]
    speech = design.speech
    codes = [code] if code else study.language_codes
    speaks = any(speech.dictates(each) or speech.only_records(each) for each in codes)
    sounds = speaks or any(map(speech.reads, codes))
    used = {
        _FOR_THE_HOST: False,
        "vignette interview narrative": talks,
        "items": design.has(ItemsStage),
        "items.narrative": talks or design.has(StoryStage),
        "reflexivity debrief.share debrief.share_all": design.has(ReflexivityStage),
        "background.title background.body": design.strata or design.demographics,
        "consent.also_reads": design.has(ReflexivityStage) and len(study.language_codes) > 1,
        "background.needs_screener": design.strata,
        "narrative.reread_title narrative.reread_body items.another_day items.enough items.enough_title "
        "items.enough_body ending.another_day": design.options.several_sittings,
        "items.context": any(item.context for item in items),
        "items.content_warning items.reveal": any(item.content_warning for item in items),
        "items.picture items.enlarge items.shrink": any(item.image for item in items),
        "items.play items.pause items.replay": any(item.sound for item in items),
        "items.no_speaker": any(item.sound for item in items) or sounds,
        "speech.speak speech.done speech.again speech.unheard": speaks,
        "speech.listen": sounds,
        "speech.keep": speaks and speech.keep_recordings,
        "speech.witness": speech.witnessed_consent,
        "debrief.corrections": any(item.correction for item in items),
        "questions.optional": any(each.optional for each in asked if each not in design.demographics),
        "questions.needs_choice": any(not (each.optional or each.needs) for each in choices),
        "questions.several": several,
        "questions.needs_at_least": any(each.fewest > 1 for each in several),
        "questions.needs_at_most": any(each.most for each in several),
        "questions.other questions.needs_other": any(len(each.keys) > 1 for each in asked),
        "questions.too_many_words": any(isinstance(each, Text) and each.most_words for each in asked),
        "questions.needs_number questions.needs_plain_number questions.number_too_low "
        "questions.number_too_high": numbers,
        "questions.needs_whole_number": any(not each.decimals for each in numbers),
        "questions.how_to_mark questions.marked questions.clear_marks questions.needs_mark "
        "questions.too_many_marks": Span in kinds,
    }
    names = (name for each, needed in used.items() if not needed for name in each.split())
    return [("text", *name.split(".")) for name in names]


def sources(study: Study) -> list[Source]:
    """The app's words first, then the study's own, the items, and last the model's examples."""
    design = study.design
    values = {
        "text": study.text.model_dump(),
        # The distress list is needed in every study.
        "interview": study.interview.model_dump(include=None if design.has(InterviewStage) else {"distress"}),
        "design": design.model_dump(exclude={"plan"} | ({"topic"} if design.scenarios else set())),
        "items": tuple(item.model_dump(exclude={"columns"}) for item in study.items),
    }
    idle = unused(study)
    met = (
        each
        for each in walk(values)
        if each.place[0] != "text" or not any(within(each.place, outer) for outer in idle)
    )
    return [*met, *examples(study.prompts.get(HEARING, "") if design.has(InterviewStage) else "")]
