"""Where coding stands: the state that follows from its ledgers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from axle_desktop.coding import codebook, entries
from axle_desktop.coding.codebook import Codebook, Dimension
from axle_desktop.coding.entries import Codes, Unit
from axle_desktop.coding.units import main_kind
from axle_desktop.records.entries import read, standing
from axle_desktop.records.ledger import Ledger
from axle_desktop.study.schema import Study

A = TypeVar("A", entries.Coded, entries.Memo, entries.Frozen, entries.Settled)


@dataclass(frozen=True)
class Pair:
    """Two coders' independent codes for one unit and dimension."""

    session: str
    unit: Unit
    dimension: Dimension
    first: Codes
    second: Codes
    batch: int = 0
    others: tuple[tuple[str, Codes], ...] = ()
    """The names and independent codes of any further coders."""

    @property
    def given(self) -> list[Codes]:
        return [self.first, self.second, *(codes for _, codes in self.others)]

    @property
    def agreed(self) -> bool:
        return len(set(map(frozenset, self.given))) == 1 and self.dimension.accepts(self.first)


class Coding:
    """A sample, and what is recorded about it.

    That is the one given, or else the latest, or the latest of real or of practice sessions.
    """

    def __init__(
        self,
        ledgers: Sequence[Ledger],
        study: Study,
        practice: bool | None = None,
        sample: entries.Sample | None = None,
    ) -> None:
        self.study = study
        self.revised = standing(read(ledgers, entries.CodebookRevised)).get("")
        book = self.revised.codebook if self.revised else codebook.starting_point(study)
        self.codebook: Codebook = book.coding_by_default(main_kind(study))
        samples = (each for each in read(ledgers, entries.Sample) if practice in (None, each[1].practice))
        self.revision = self.revised.revision if self.revised else 0
        self.sample = sample or standing(samples).get("")
        self.sample_id = self.sample.id if self.sample else ""
        self.draw = next((d for _, d in read(ledgers, entries.Draw) if d.sample == self.sample_id), None)

        own = [each for each in ledgers if self.sample and each.author == self.sample_id and each.session]
        filed = list(read(own, Unit))
        self.units = {unit.id: unit for _, unit in filed}
        self.session_of = {unit.id: session for session, unit in filed}

        self.invited = {each.coder for _, each in read(ledgers, entries.Invited)}
        self.unblinded = {each for _, each in read(ledgers, entries.Unblinded)}
        self.given = standing(
            ((e.coder, e.unit, e.dimension), e) for e in self._about(ledgers, entries.Coded)
        )
        self.memos = standing(((e.coder, e.unit), e) for e in self._about(ledgers, entries.Memo))
        self.settled = standing(((e.unit, e.dimension), e) for e in self._about(ledgers, entries.Settled))

        begun = (each for _, each in read(ledgers, entries.Reconciling) if each.sample == self.sample_id)
        self.batches = {each.batch: each for each in sorted(begun, key=lambda each: each.batch)}
        self.frozen: dict[tuple[str, str], tuple[Codes, Codes, int, tuple[tuple[str, Codes], ...]]] = {}
        for entry in sorted(self._about(ledgers, entries.Frozen), key=lambda each: each.batch):
            if entry.sample == self.sample_id and entry.batch in self.batches:
                for dimension, pair in entry.pairs.items():
                    others = tuple(sorted(entry.others.get(dimension, {}).items()))
                    self.frozen.setdefault((entry.unit, dimension), (*pair, entry.batch, others))

    def _about(self, ledgers: Iterable[Ledger], kind: type[A]) -> Iterator[A]:
        return (entry for session, entry in read(ledgers, kind) if self.session_of.get(entry.unit) == session)

    @property
    def coders(self) -> list[str]:
        return sorted({coder for coder, _, _ in self.given} | {coder for coder, _ in self.memos})

    @property
    def reconcilers(self) -> tuple[str, str] | None:
        """The two coders whose codes are being reconciled, once that has begun."""
        return next((each.coders for each in self.batches.values()), None)

    def decisions(self) -> list[tuple[Unit, Dimension]]:
        """Each unit with each dimension that codes it."""
        return [(unit, each) for unit in self.units.values() for each in self.codebook.of(unit.kind)]

    def codes(self, coder: str, unit: Unit, dimension: Dimension) -> Codes:
        """A coder's codes for one decision. Empty if they gave none that the codebook still allows."""
        entry = self.given.get((coder, unit.id, dimension.id))
        return entry.codes if entry and dimension.accepts(entry.codes) else ()

    def memo(self, coder: str, unit: Unit) -> str:
        entry = self.memos.get((coder, unit.id))
        return entry.text if entry else ""

    def live_pairs(self, coders: Sequence[str]) -> list[Pair]:
        """Everyone's present codes, for each decision that both of these two coders have made."""
        pairs, further = [], [each for each in self.coders if each not in coders]
        for unit, dimension in self.decisions():
            first, second = (self.codes(coder, unit, dimension) for coder in coders)
            if first and second:
                others = tuple(
                    (each, given) for each in further if (given := self.codes(each, unit, dimension))
                )
                pairs.append(Pair(self.session_of[unit.id], unit, dimension, first, second, others=others))
        return pairs

    def frozen_pairs(self, decisions: Iterable[tuple[Unit, Dimension]]) -> list[Pair]:
        """The codes as they were frozen, for those of the decisions that reconciling has taken in."""
        return [
            Pair(self.session_of[unit.id], unit, dimension, *self.frozen[unit.id, dimension.id])
            for unit, dimension in decisions
            if (unit.id, dimension.id) in self.frozen
        ]

    def independent_pairs(self) -> list[Pair]:
        """The pairs from which κ is computed: for each dimension, those of the first batch that had it."""
        pairs: list[Pair] = []
        for batch, begun in self.batches.items():
            taken = {pair.dimension.id for pair in pairs}
            fresh = [each for each in begun.codebook.dimensions if each.id not in taken]
            decisions = ((unit, each) for each in fresh for unit in self.units.values())
            pairs += [pair for pair in self.frozen_pairs(decisions) if pair.batch == batch]
        return pairs

    def reconciled(self, pair: Pair) -> Codes:
        """The final codes: those settled on, or else those that both gave. Empty while they disagree."""
        entry = self.settled.get((pair.unit.id, pair.dimension.id))
        if entry and pair.dimension.accepts(entry.codes):
            return entry.codes
        return pair.first if pair.agreed else ()
