"""Checks of a study's items, and of the pools that they make."""

import re
from collections.abc import Iterator
from itertools import groupby

from axle_desktop.study.checks.questions import answer_problems
from axle_desktop.study.item import Item
from axle_desktop.study.problems import Problem, error, excerpt, repeats, warning
from axle_desktop.study.schema import NO_SCENARIO, Study
from axle_desktop.study.stages import ItemsStage
from axle_desktop.study.terms import Place
from axle_desktop.study.wording import app_words
from axle_desktop.text import tokens, without_entities

_GARBLED = re.compile(r"\ufffd|\?{2,} \?{2,} \?{2,}|^\?{4,}|â€|[ÃØÙ][\xa1-\xbf]")


def problems(study: Study) -> Iterator[Problem]:
    items = study.items
    for index, name in repeats(item.id for item in items):
        yield error(
            ("items", index, "id"), f"Duplicate id: an earlier item is also called {name}. Rename one."
        )
    for index, _ in repeats(_content(item, study) for item in items):
        twice = f"Item {items[index].id} has the text of an earlier item, so people will label it twice."
        yield warning(("items", index, "text"), twice)
    domains: dict[str, str] = {}
    for index, item in enumerate(items):
        usual = domains.setdefault(" ".join(tokens(item.domain)), item.domain)
        if item.domain != usual:
            split = f"The domains {usual} and {item.domain} would be reported apart. Spell them alike."
            yield warning(("items", index, "domain"), split)
        if not (item.text or item.media):
            yield error(("items", index, "text"), f"Item {item.id} has no text. Write it or remove the item.")
        elif _GARBLED.search(item.text):
            garbled = (
                f"Item {item.id} looks garbled: {excerpt(item.text)}. Save the original as UTF-8 or .xlsx."
            )
            yield warning(("items", index, "text"), garbled)
    if escaped := [index for index, item in enumerate(items) if without_entities(item.text) != item.text]:
        first, others = items[escaped[0]], f" and {len(escaped) - 1:,} more" * (len(escaped) > 1)
        yield warning(
            ("items", escaped[0], "text"),
            f"In item {first.id}{others}, participants will read HTML entities such as &amp; as they stand. "
            "To decode them, import the file with that option, which is --decode-entities.",
        )


def correction_problems(study: Study) -> Iterator[Problem]:
    """A study that has its own words for corrections means to give some."""
    own = study.text.debrief.corrections != app_words()["debrief"]["corrections"]
    if own and study.items and not any(item.correction for item in study.items):
        yield warning(
            ("items", 0, "correction"),
            "The debrief is worded to correct false items, but no item has a correction, so nobody would be "
            "told. Write one for each false item, or import them in a column called correction.",
        )


def _content(item: Item, study: Study) -> str:
    shown = [item.scenario, item.context, item.text, *study.media_hashes(item)]
    return "\0".join(shown) if item.text or item.media else ""


def pool_problems(study: Study) -> Iterator[Problem]:
    known = study.scenario_ids
    for index, item in enumerate(study.items):
        if item.scenario not in known and not (item.attention_check and item.scenario == NO_SCENARIO):
            where = f"the unknown scenario {item.scenario}" if item.scenario else "no scenario"
            remedy = f"Use one of {', '.join(known)}" if any(known) else "Add the scenario, or clear it here"
            yield error(("items", index, "scenario"), f"Item {item.id} is in {where}. {remedy}.")
    yield from _criteria(study)
    yield from _expected(study)
    for index, name in enumerate(known if study.design.has(ItemsStage) else ()):
        yield from _pool(study, index, name)


def _pool(study: Study, index: int, scenario: str) -> Iterator[Problem]:
    settings, size = study.design.labelling, len(study.pool(scenario))
    whose = f"scenario {scenario}" if scenario else "the study"
    place: Place = ("design", "labelling")
    if not size and scenario:
        yield error(
            ("design", "scenarios", index), f"Scenario {scenario} has no items. Add some or remove it."
        )
    elif not size:
        yield error(("items",), "The study has no items. Add some, or remove the items stage.")
    elif size < settings.per_person:
        short = f"Each person is to get {settings.per_person} items, but the pool of {whose} has only {size}."
        yield error((*place, "per_person"), f"{short} Add items, or lower the number.")
    checks = len(study.attention_checks(scenario))
    if checks < settings.attention_checks:
        short = (
            f"Each person is to meet {settings.attention_checks} attention checks, but {whose} has {checks}."
        )
        yield error((*place, "attention_checks"), f"{short} Mark more items as such, or lower the number.")
    elif checks and not settings.attention_checks:
        unused = f"Nobody will meet the attention checks of {whose}. Say how many each person gets."
        yield warning((*place, "attention_checks"), unused)


def _criteria(study: Study) -> Iterator[Problem]:
    items, wanted = study.items, [f"C{n}" for n, _ in enumerate(study.design.labelling.criteria, 1)]

    def unconfirmed(index: int) -> list[str]:
        return [] if items[index].attention_check else [c for c in wanted if c not in items[index].criteria]

    for missing, run in groupby(range(len(items)), unconfirmed):
        first, *rest = run
        if missing:
            which = f"items {items[first].id} to {items[rest[-1]].id}" if rest else f"item {items[first].id}"
            cause = f"Not confirmed for {which}: {', '.join(missing)}. Confirm each criterion that is met."
            yield warning(("items", first, "criteria"), cause)


def _expected(study: Study) -> Iterator[Problem]:
    questions = study.design.item_questions()
    for index, item in enumerate(study.items):
        place: Place = ("items", index, "expected")
        if item.attention_check and not item.expected:
            yield error(
                place, f"The attention check {item.id} expects no answer. Write one, as question=answer."
            )
        for name, answer in item.expected_answers.items():
            subject = f"Item {item.id} expects an answer to {excerpt(name)}"
            if name in questions:
                yield from answer_problems(place, subject, questions[name], [answer] if answer else [])
            else:
                yield error(place, f"{subject}, which isn't on the item form. Write it as question=answer.")
