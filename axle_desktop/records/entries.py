"""Typed ledger entries. They may come from any computer, so one that doesn't fit is passed over."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import ClassVar, TypeVar

from pydantic import Field, ValidationError

from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger


class Entry(Record):
    topic: ClassVar[str]


class Revised(Entry):
    revision: int = Field(default=1, ge=1, le=10**9)
    """One more than that of the entry that it replaces, so that no clock settles which is later."""


E = TypeVar("E", bound=Entry)
R = TypeVar("R", bound=Revised)
K = TypeVar("K")


def read(ledgers: Iterable[Ledger], kind: type[E]) -> Iterator[tuple[str, E]]:
    """Each entry of this kind, with the id of the session that it is filed under."""
    for ledger in ledgers:
        for line in ledger.lines if ledger.topic == kind.topic else ():
            with suppress(ValidationError):
                yield ledger.session, kind.model_validate_json(line)


def standing(entries: Iterable[tuple[K, R]]) -> dict[K, R]:
    """The highest revision under each key. Content breaks a tie, so the order of merging doesn't matter."""
    kept: dict[K, R] = {}
    for key, entry in entries:
        held = kept.setdefault(key, entry)
        tied = held is not entry and held.revision == entry.revision
        if entry.revision > held.revision or (tied and entry.model_dump_json() > held.model_dump_json()):
            kept[key] = entry
    return kept


def after(entry: Revised | None) -> int:
    return entry.revision + 1 if entry else 1
