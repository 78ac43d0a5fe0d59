"""What differs between two versions of a study."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from axle_desktop.language import english_name
from axle_desktop.study.design import Design
from axle_desktop.study.fields import NESTED, Shape, Values, entry_name, name_of, shown, spec_at
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.languages.translating import offered
from axle_desktop.study.places import value_at
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place


@dataclass(frozen=True)
class Change:
    name: str
    before: str
    """Empty for something added. For a list of words, only those that went."""
    after: str

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.name}\nWas: {self.before}\nNow: {self.after}"
        return f"{self.name}\n" + (f"Added: {self.after}" if self.after else f"Removed: {self.before}")


def changes(old: Study, new: Study) -> list[Change]:
    """Every difference, in the order of the schema. Entries of lists are matched by id."""
    was, now = (each.model_dump(mode="json", exclude={"languages"}) for each in (old, new))
    return [*_compare(was, (), now, ()), *_languages(old, new)]


def _languages(old: Study, new: Study) -> Iterator[Change]:
    for code in dict.fromkeys((*old.language_codes, *new.language_codes)):
        name, was, now = f"Languages › {english_name(code)}", old.language(code), new.language(code)
        held = [code * (code in each.language_codes) for each in (old, new)]
        if not all(held):
            yield Change(name, *held)
            continue
        if was.scripted != now.scripted:
            yield Change(f"{name} › Scripted", shown(was.scripted), shown(now.scripted))
        before, after = ({each.id: each.text for each in own.texts} for own in (was, now))
        for key in (key for key in before | after if before.get(key) != after.get(key)):
            yield Change(f"{name} › {key}", before.get(key, ""), after.get(key, ""))


def warnings(old: Study, new: Study) -> list[str]:
    """A sentence for each question or arm whose results under the two versions won't be pooled."""
    was, now = _questions(old.design), _questions(new.design)
    found = []
    for key, question in was.items():
        name = f"The question “{question.caption}” ({question.id})"
        if key not in now:
            found.append(f"{name} is gone or has another id. Its answers so far will be analysed apart.")
        elif now[key].signature != question.signature:
            what = "is of another kind" if now[key].kind != question.kind else "takes other answers"
            found.append(f"{name} {what} now. Its answers so far will be analysed apart from new ones.")
    for code in (code for code in offered(old) if code in new.language_codes and code not in offered(new)):
        found.append(f"{english_name(code)} lacks a translation now, so participants won't be offered it.")
    arms = {arm.id for arm in new.design.arms}
    for arm in old.design.arms:
        if arm.id not in arms:
            found.append(
                f"The arm “{arm.caption}” is gone or has another id. Its sessions keep the id {arm.id}."
            )
    return found


def _questions(design: Design) -> dict[tuple[int, str], Question]:
    """By where it is asked and its id, every question that somebody meets."""
    groups = (design.form_questions().values(), design.labelling.questions, design.demographics)
    return {(number, each.id): each for number, group in enumerate(groups) for each in group}


def _by_name(value: Any) -> dict[str, Any]:
    """By name, the keys of a group or the indexes of a list. A repeated name is numbered."""
    if isinstance(value, dict):
        return {key: key for key in value}
    found: dict[str, int] = {}
    for index, entry in enumerate(value):
        name = entry_name(entry, index)
        found[f"{name} {index + 1}" if name in found else name] = index
    return found


def _compare(old: Values, old_place: Place, new: Values, place: Place) -> Iterator[Change]:
    before, after, spec = value_at(old, old_place), value_at(new, place), spec_at(new, place)
    if before == after:
        return
    if spec.shape in NESTED:
        was, now = _by_name(before), _by_name(after)
        for name, key in was.items():
            if name == "kind" and spec.shape is Shape.GROUP:
                if before[key] != after[key]:
                    yield Change(name_of(new, (*place, key)), spec_at(old, old_place).title, spec.title)
            elif name in now:
                yield from _compare(old, (*old_place, key), new, (*place, now[name]))
            elif gone := _whole(before, key):
                yield Change(name_of(old, (*old_place, key)), gone, "")
        for name, key in now.items():
            if name not in was and (added := _whole(after, key)):
                yield Change(name_of(new, (*place, key)), "", added)
        order, new_order = [name for name in was if name in now], [name for name in now if name in was]
        if spec.shape is Shape.ENTRIES and order != new_order:
            yield Change(f"{name_of(new, place)} › Order", shown(list(was)), shown(list(now)))
        return
    if spec.shape is Shape.LINES and set(before) != set(after):
        kept = set(before) & set(after)
        before, after = ([line for line in lines if line not in kept] for lines in (before, after))
    yield Change(name_of(new, place), shown(before), shown(after))


def _whole(holder: Any, key: str | int) -> str:
    """In words, a value that only one version has. An entry is never without some."""
    return shown(holder[key]) or ("an entry with no text" if isinstance(key, int) else "")
