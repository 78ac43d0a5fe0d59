"""Going through decisions one by one, as both coding and reconciling do."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from itertools import chain, pairwise

from axle_desktop.coding.codebook import Code, Dimension
from axle_desktop.coding.entries import Codes, Unit
from axle_desktop.coding.revising import kinds_in
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import UnitKind
from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault

Decision = tuple[Unit, Dimension]


class Walk(ABC):
    """A place in a list of decisions, starting at the first that is open. Each change is stored at once.

    A unit's decisions stand together. What is open is kept up to date, so that no key waits for a recount.
    """

    def __init__(self, vault: Vault, coding: Coding, decisions: list[Decision]) -> None:
        self.vault, self.coding, self.decisions = vault, coding, decisions
        self._kinds = kinds_in(vault)
        self._versions = set(vault.versions.hashes())
        self._history: list[tuple[int, Codes]] = []
        ids = [unit.id for unit, _ in decisions]
        starts = [place for place, each in enumerate(ids) if not place or each != ids[place - 1]]
        self._units = [range(*each) for each in pairwise([*starts, len(ids)])]
        """The places of each unit's decisions."""
        self._open = {place for place, decision in enumerate(decisions) if not self.chosen(*decision)}
        self._unfinished = {ids[place] for place in self._open}
        self.at = -1
        self.skip_to_open()
        self.at = max(self.at, 0)

    @abstractmethod
    def chosen(self, unit: Unit, dimension: Dimension) -> Codes: ...

    @abstractmethod
    def _store(self, unit: Unit, dimension: Dimension, chosen: Codes) -> None: ...

    @property
    def unit(self) -> Unit:
        return self.decisions[self.at][0]

    @property
    def dimension(self) -> Dimension:
        return self.decisions[self.at][1]

    @property
    def kind(self) -> UnitKind:
        """The present unit's kind. If the vault lacks the version that had it, its id is its title."""
        return self._kinds.get(self.unit.kind) or UnitKind(self.unit.kind, self.unit.kind.capitalize())

    @property
    def media(self) -> tuple[Item, Study] | None:
        """The present unit's item without its words, and its version, if it has a picture or a sound."""
        if self.unit.version not in self._versions:
            return None
        study = self.vault.versions.get(self.unit.version).study
        return study.item(self.unit.item).model_copy(update={"text": "", "context": ""}), study

    @property
    def left(self) -> int:
        """How many decisions have no code yet."""
        return len(self._open)

    @property
    def unit_number(self) -> int:
        """The present unit's, from 1."""
        return bisect_right(self._units, self.at, key=lambda places: places.start)

    @property
    def progress(self) -> tuple[int, int]:
        """How many of its units are coded in full, and how many it has."""
        return len(self._units) - len(self._unfinished), len(self._units)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def _put(self, place: int, chosen: Codes) -> None:
        unit, dimension = self.decisions[place]
        self._store(unit, dimension, chosen)
        self.at = place
        if self.chosen(unit, dimension):
            self._open.discard(place)
            if self._open.isdisjoint(self._units[self.unit_number - 1]):
                self._unfinished.discard(unit.id)
        else:
            self._open.add(place)
            self._unfinished.add(unit.id)

    def choose(self, chosen: Codes) -> None:
        before = self.chosen(self.unit, self.dimension)
        if chosen != before:
            self._put(self.at, chosen)
            self._history.append((self.at, before))

    def press(self, code: Code) -> None:
        """Give a code and go on; where several are allowed, toggle it and stay."""
        self.choose(self.dimension.pressing(code, self.chosen(self.unit, self.dimension)))
        if not self.dimension.several:
            self.step(1)

    def undo(self) -> None:
        """Take back the latest change, and return to where it was made."""
        if self._history:
            self._put(*self._history[-1])
            self._history.pop()

    def step(self, by: int) -> None:
        self.at = min(max(self.at + by, 0), len(self.decisions) - 1)

    def step_unit(self, by: int) -> None:
        if 0 < (number := self.unit_number + by) <= len(self._units):
            self.at = self._units[number - 1].start

    def skip_to_open(self) -> None:
        around = chain(range(self.at + 1, len(self.decisions)), range(self.at))
        self.at = next((place for place in around if place in self._open), self.at)
