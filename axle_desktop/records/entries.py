"""Typed ledger entries. They may come from any computer, so one that doesn't fit is passed over."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar

from pydantic import Field, ValidationError

from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import canonical, digest


class Entry(Record):
    topic: ClassVar[str]


class Revised(Entry):
    revision: int = Field(default=1, ge=1, le=10**9)
    """One more than that of the entry that it replaces, so that no clock settles which is later."""


class Ruling(Revised):
    """A decision about what may be given out. Of two made unaware of each other, the more private stands."""

    overrules: tuple[str, ...] | None = None
    """The ids of the rulings that its author had before them. Format 1 didn't record this."""

    @property
    def id(self) -> str:
        return digest([canonical(self.model_dump(mode="json", exclude_defaults=True))])[:16]

    @property
    def privacy(self) -> int:
        """Higher for a ruling that gives less out."""
        raise NotImplementedError

    def following(self, earlier: "Rulings[Self] | None") -> Self:
        """This ruling, as made by someone who has seen the `earlier` ones."""
        seen = earlier.open if earlier else ()
        revision = max((each.revision for each in seen), default=0) + 1
        return self.model_copy(update={"revision": revision, "overrules": tuple(each.id for each in seen)})


U = TypeVar("U", bound=Ruling)


@dataclass(frozen=True)
class Rulings(Generic[U]):
    """The rulings on one matter that nobody has overruled. There are several only after a conflict."""

    open: tuple[U, ...]

    @property
    def in_force(self) -> U:
        return max(self.open, key=lambda each: (each.privacy, each.revision, each.id))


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


def rulings(ledgers: Iterable[Ledger], kind: type[U], matter: Callable[[str, U], K]) -> dict[K, Rulings[U]]:
    """The open rulings on each matter, which `matter` names from a session's id and a ruling."""
    authors: dict[K, dict[U, set[str]]] = defaultdict(lambda: defaultdict(set))
    overruled: dict[K, set[str]] = defaultdict(set)
    for ledger in ledgers:
        previous: dict[K, U] = {}
        for session, ruling in read([ledger], kind):
            key = matter(session, ruling)
            authors[key][ruling].add(ledger.author)
            overruled[key].update(ruling.overrules or ())
            if previous.get(key, ruling) != ruling:
                overruled[key].add(previous[key].id)
            previous[key] = ruling
    return {key: _not_overruled(made, overruled[key]) for key, made in authors.items()}


def _not_overruled(authors: dict[U, set[str]], overruled: set[str]) -> Rulings[U]:
    def outnumbered(ruling: U) -> bool:
        """Between two authors, format 1 tells what came later by revision alone."""
        return any(
            other.overrules is None and other.revision > ruling.revision and not by & authors[ruling]
            for other, by in authors.items()
        )

    left = [each for each in authors if each.id not in overruled and not outnumbered(each)]
    return Rulings(tuple(sorted(left or authors, key=lambda each: each.id)))


def after(entry: Revised | None) -> int:
    return entry.revision + 1 if entry else 1
