"""Rounds of coding: each sample whose codes were frozen is one, and its agreement stays on record."""

from collections.abc import Sequence

from axle_desktop.coding.entries import Reconciling, Sample
from axle_desktop.coding.state import Coding
from axle_desktop.records.entries import read
from axle_desktop.records.ledger import Ledger
from axle_desktop.study.schema import Study


def frozen(ledgers: Sequence[Ledger], study: Study, practice: bool) -> list[Coding]:
    """The rounds of real or of practice sessions in which reconciling has begun, the earliest first."""
    begun = {each.sample for _, each in read(ledgers, Reconciling)}
    drawn = sorted((each for _, each in read(ledgers, Sample)), key=lambda each: (each.revision, each.id))
    samples = {each.id: each for each in drawn if each.id in begun and each.practice == practice}
    return [Coding(ledgers, study, sample=each) for each in samples.values()]
