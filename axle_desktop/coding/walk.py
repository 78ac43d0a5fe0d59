"""Going through decisions one by one, as both coding and reconciling do."""

from abc import ABC, abstractmethod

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
    """A place in a list of decisions, starting at the first that is open. Each change is stored at once."""

    def __init__(self, vault: Vault, coding: Coding, decisions: list[Decision]) -> None:
        self.vault, self.coding, self.decisions = vault, coding, decisions
        self._kinds = kinds_in(vault)
        self._versions = set(vault.versions.hashes())
        self._history: list[tuple[int, Codes]] = []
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
    def open(self) -> list[int]:
        """The places of the decisions that have no code yet."""
        return [place for place, decision in enumerate(self.decisions) if not self.chosen(*decision)]

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def choose(self, chosen: Codes) -> None:
        before = self.chosen(self.unit, self.dimension)
        if chosen != before:
            self._store(self.unit, self.dimension, chosen)
            self._history.append((self.at, before))

    def press(self, code: Code) -> None:
        """Give a code and go on; where several are allowed, toggle it and stay."""
        self.choose(self.dimension.pressing(code, self.chosen(self.unit, self.dimension)))
        if not self.dimension.several:
            self.step(1)

    def undo(self) -> None:
        """Take back the latest change, and return to where it was made."""
        if self._history:
            place, before = self._history[-1]
            self._store(*self.decisions[place], before)
            self.at = place
            self._history.pop()

    def step(self, by: int) -> None:
        self.at = min(max(self.at + by, 0), len(self.decisions) - 1)

    def step_unit(self, by: int) -> None:
        units = [unit.id for unit, _ in self.decisions]
        distinct = list(dict.fromkeys(units))
        place = distinct.index(self.unit.id) + by
        if 0 <= place < len(distinct):
            self.at = units.index(distinct[place])

    def skip_to_open(self) -> None:
        places = self.open
        self.at = next((place for place in places if place > self.at), places[0] if places else self.at)
