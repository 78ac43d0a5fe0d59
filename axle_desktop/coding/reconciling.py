"""Reconciling: the independent codes are frozen for κ, and then each disagreement is settled."""

from collections import defaultdict

from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.entries import Codes, Frozen, Reconciling, Settled, Unit
from axle_desktop.coding.state import Coding, Pair
from axle_desktop.coding.units import scramble
from axle_desktop.coding.walk import Walk
from axle_desktop.errors import BadInput
from axle_desktop.records.entries import after
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


def waiting(coding: Coding, coders: tuple[str, str]) -> list[Pair]:
    """The decisions that both coders have made and that aren't frozen yet."""
    return [
        each for each in coding.live_pairs(coders) if (each.unit.id, each.dimension.id) not in coding.frozen
    ]


def begin(vault: Vault, coders: tuple[str, str]) -> None:
    """Freeze what both have coded. Called again, it takes in what they have coded since."""
    vault.require_lead("reconcile codes")
    with vault.transaction():
        coding = Coding(vault.ledgers.all(), vault.study)
        coders = coding.reconcilers or coders
        if coders[0] == coders[1]:
            raise BadInput("Reconciling takes two different coders. Choose another.")
        units: dict[str, list[Pair]] = defaultdict(list)
        for pair in waiting(coding, coders):
            units[pair.unit.id].append(pair)
        if not units:
            raise BadInput(
                "There is nothing new that both have coded. Merge the second coder’s bundle first."
            )
        sample, batch = coding.sample_id, max(coding.batches, default=0) + 1
        record(
            vault,
            Reconciling(
                sample=sample,
                batch=batch,
                coders=coders,
                codebook=coding.codebook,
                codebook_revision=coding.revision,
            ),
        )
        for unit, own in units.items():
            pairs = {each.dimension.id: (each.first, each.second) for each in own}
            others = {each.dimension.id: dict(each.others) for each in own if each.others}
            record(
                vault,
                Frozen(sample=sample, batch=batch, unit=unit, pairs=pairs, others=others),
                coding.session_of[unit],
            )


class Settling(Walk):
    """A walk through the disagreements, or with `everything` all frozen decisions, the blind pass's first."""

    def __init__(self, vault: Vault, coding: Coding, *, everything: bool = False) -> None:
        vault.require_lead("reconcile codes")
        pairs = [each for each in coding.frozen_pairs(coding.decisions()) if everything or not each.agreed]
        pairs.sort(key=lambda each: (each.unit.later, each.unit.kind, scramble(each.unit.id)))
        self._pairs = {(each.unit.id, each.dimension.id): each for each in pairs}
        super().__init__(vault, coding, [(each.unit, each.dimension) for each in pairs])

    @property
    def pair(self) -> Pair:
        return self._pairs[self.unit.id, self.dimension.id]

    @property
    def sides(self) -> list[tuple[str, Codes, str]]:
        """Each coder's name, independent codes and memo, for the present decision."""
        given = zip(self.coding.reconcilers or (), (self.pair.first, self.pair.second), strict=True)
        return [
            (coder, codes, self.coding.memo(coder, self.unit)) for coder, codes in (*given, *self.pair.others)
        ]

    def chosen(self, unit: Unit, dimension: Dimension) -> Codes:
        return self.coding.reconciled(self._pairs[unit.id, dimension.id])

    def side_with(self, coder: int) -> None:
        """Settle on the first (0) or the second (1) coder's codes, and go on."""
        given = (self.pair.first, self.pair.second)[coder]
        if not self.dimension.accepts(given):
            raise BadInput("The codebook no longer allows that code. Choose from the list.")
        self.choose(given)
        self.step(1)

    def _store(self, unit: Unit, dimension: Dimension, chosen: Codes) -> None:
        key = (unit.id, dimension.id)
        revision = after(self.coding.settled.get(key))
        entry = Settled(
            revision=revision,
            unit=unit.id,
            dimension=dimension.id,
            codes=chosen,
            codebook_revision=self.coding.revision,
        )
        record(self.vault, entry, self.coding.session_of[unit.id])
        self.coding.settled[key] = entry
