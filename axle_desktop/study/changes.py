"""What differs between two versions of a study."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from axle_desktop.study.fields import Kind, entry_name, name_of, shown, spec_at, value_at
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
    return list(_compare(old.model_dump(mode="json"), (), new.model_dump(mode="json"), ()))


def _by_name(value: Any) -> dict[str, str | int]:
    if isinstance(value, dict):
        return {key: key for key in value}
    return {entry_name(entry, index): index for index, entry in enumerate(value)}


def _compare(old: dict[str, Any], old_place: Place, new: dict[str, Any], place: Place) -> Iterator[Change]:
    before, after, kind = value_at(old, old_place), value_at(new, place), spec_at(place).kind
    if before == after:
        return
    if kind in (Kind.GROUP, Kind.TEXTS, Kind.ENTRIES):
        was, now = _by_name(before), _by_name(after)
        for name, key in was.items():
            if name in now:
                yield from _compare(old, (*old_place, key), new, (*place, now[name]))
            else:
                yield Change(name_of(old, (*old_place, key)), shown(before[key]), "")
        for name, key in now.items():
            if name not in was:
                yield Change(name_of(new, (*place, key)), "", shown(after[key]))
        order, new_order = [name for name in was if name in now], [name for name in now if name in was]
        if kind is Kind.ENTRIES and order != new_order:
            yield Change(f"{name_of(new, place)} › Order", shown(order), shown(new_order))
        return
    if kind is Kind.LINES and set(before) != set(after):
        kept = set(before) & set(after)
        before, after = ([line for line in lines if line not in kept] for lines in (before, after))
    yield Change(name_of(new, place), shown(before), shown(after))
