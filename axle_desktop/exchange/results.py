"""What a merge did with each file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from axle_desktop.language import tr
from axle_desktop.records.log import Outcome
from axle_desktop.vault.deciding import Plan

_MOST_NOTES = 50


@dataclass(frozen=True)
class FileResult:
    path: Path
    source: str = ""
    """What it is and where it came from, in words."""
    sessions: Counter[Outcome] = field(default_factory=Counter)
    ledgers: Counter[Outcome] = field(default_factory=Counter)
    erased: int = 0
    """Sessions held here that its withdrawals erased."""
    notes: list[str] = field(default_factory=list)
    set_aside: int = 0
    refusal: str = ""
    """Why the whole file was refused. Then it changed nothing."""
    unsigned: bool = False
    held: bool = False
    """It was refused only until a researcher decides to take it in."""

    @classmethod
    def of(cls, plan: Plan) -> Self:
        found = plan.contents
        notes = [
            tr("{what} was set aside: {why}.", what=what, why=why)
            for what, why in found.rejected[:_MOST_NOTES]
        ] + plan.notes
        if found.unreadable:
            notes.append(
                tr(
                    "Session records that can't be read, and are kept as they are: {count}.",
                    count=len(found.unreadable),
                )
            )
        counts = (plan.session_outcomes, plan.ledger_outcomes, plan.erased)
        return cls(found.path, found.source, *counts, notes, len(found.rejected), unsigned=found.signer == "")

    @property
    def summary(self) -> str:
        if self.refusal:
            return f"{tr('Held for a decision') if self.held else tr('Refused')}: {self.refusal}"
        lines = [self.source]
        for name, counts in ((tr("Sessions"), self.sessions), (tr("Researchers' records"), self.ledgers)):
            if counts:
                lines.append(
                    f"{name}: {', '.join(f'{counts[each]} {tr(each)}' for each in Outcome if counts[each])}."
                )
        if self.erased:
            lines.append(tr("Sessions erased here by its withdrawals: {erased}.", erased=self.erased))
        return " ".join([*lines, *self.notes]) + ("\n  " + tr("It is unsigned.")) * self.unsigned


@dataclass(frozen=True)
class Merged:
    files: list[FileResult] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def gained(self) -> int:
        """How many copies of sessions were added or made longer."""
        kinds = (Outcome.NEW, Outcome.LONGER, Outcome.DIVERGING)
        return sum(each.sessions[kind] for each in self.files for kind in kinds)

    @property
    def troubles(self) -> list[str]:
        """All that a person should be told, leaving out the files that went in whole."""
        spoiled = (each for each in self.files if each.refusal or each.set_aside)
        return [*(f"{each.path.name}: {each.summary}" for each in spoiled), *self.warnings]

    @property
    def clean(self) -> bool:
        return not any(each.refusal or each.set_aside for each in self.files)
