"""One coder's independent work: the blind pass, then the later pass, whose units can show the arm."""

from axle_desktop.coding.codebook import Dimension
from axle_desktop.coding.entries import MOST_MEMO, Coded, Codes, Memo, Unblinded, Unit
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import scramble
from axle_desktop.coding.walk import Decision, Walk
from axle_desktop.errors import BadInput
from axle_desktop.records.entries import after
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


def decisions(coding: Coding, coder: str, *, later: bool) -> list[Decision]:
    """A pass's decisions, shuffled for this coder. The later pass keeps each person's units together."""
    kinds = coding.codebook.kinds

    def place(decision: Decision) -> tuple[str, int, str]:
        unit = decision[0]
        person = scramble(coder, coding.session_of[unit.id]) if later else ""
        return person, kinds.index(unit.kind), scramble(coder, unit.id)

    return sorted((each for each in coding.decisions() if each[0].later == later), key=place)


def progress(coding: Coding, coder: str, *, later: bool) -> tuple[int, int]:
    """How many of a pass's units the coder has coded in full, and how many it has."""
    own = [(unit, dimension) for unit, dimension in coding.decisions() if unit.later == later]
    units = {unit.id for unit, _ in own}
    unfinished = {unit.id for unit, dimension in own if not coding.codes(coder, unit, dimension)}
    return len(units - unfinished), len(units)


def _unblinding(coding: Coding, coder: str) -> Unblinded:
    return Unblinded(coder=coder, sample=coding.sample_id, codebook_revision=coding.revision)


def unblinded(coding: Coding, coder: str) -> bool:
    """Whether the coder has begun the later pass. A revised codebook opens the blind pass again."""
    return _unblinding(coding, coder) in coding.unblinded


def later_is_locked(coding: Coding, coder: str) -> bool:
    done, total = progress(coding, coder, later=False)
    return done < total


def has_coded(coding: Coding, coder: str) -> bool:
    return any(name == coder and entry.codes for (name, _, _), entry in coding.given.items())


def only_looked(coding: Coding, coder: str) -> bool:
    """Whether they have seen this sample's arms without coding it, and so can't begin its blind pass."""
    seen = any((each.coder, each.sample) == (coder, coding.sample_id) for each in coding.unblinded)
    return seen and not has_coded(coding, coder)


def is_blind(coding: Coding, coder: str) -> bool:
    """Whether arms and others' codes must still be kept from them, for the sake of a blind pass."""
    done, total = progress(coding, coder, later=False)
    return bool(total) and not only_looked(coding, coder) and (done < total or not unblinded(coding, coder))


def unblind(vault: Vault, coding: Coding, coder: str) -> None:
    """Record that they may see arms. It is refused in the middle of a blind pass."""
    if has_coded(coding, coder) and later_is_locked(coding, coder):
        raise BadInput("That would show each person’s arm. Finish your blind pass first.")
    if not unblinded(coding, coder):
        record(vault, entry := _unblinding(coding, coder))
        coding.unblinded.add(entry)


class Pass(Walk):
    """One coder's blind or later pass. It reads no other coder's codes or memos."""

    def __init__(self, vault: Vault, coding: Coding, coder: str, *, later: bool) -> None:
        self.coder, self.later = coder, later
        if later and later_is_locked(coding, coder):
            raise BadInput("The later pass can show a person’s arm. Finish the blind pass first.")
        if later:
            unblind(vault, coding, coder)
        elif only_looked(coding, coder):
            raise BadInput(
                f"{coder} has seen this sample’s arms, so can’t code it blind. Draw a fresh sample, or "
                "have someone else code it."
            )
        super().__init__(vault, coding, decisions(coding, coder, later=later))

    def chosen(self, unit: Unit, dimension: Dimension) -> Codes:
        return self.coding.codes(self.coder, unit, dimension)

    @property
    def dimensions(self) -> list[Dimension]:
        """All that code the present unit."""
        return self.coding.codebook.of(self.unit.kind)

    def memo(self, unit: Unit) -> str:
        return self.coding.memo(self.coder, unit)

    def lock(self, unit: Unit, dimension: Dimension) -> str:
        """The reason why this decision can no longer be changed, or nothing if it can."""
        if not self.chosen(unit, dimension):
            return ""
        frozen = self.coding.frozen.get((unit.id, dimension.id))
        if frozen and self.coder in (*(self.coding.reconcilers or ()), *dict(frozen[-1])):
            return "Reconciling has begun, so this code stands. Change the outcome under Reconcile."
        if not self.later and unblinded(self.coding, self.coder):
            return "You have begun the later pass, so your blind codes stand. You can still write a memo."
        return ""

    def _store(self, unit: Unit, dimension: Dimension, chosen: Codes) -> None:
        if reason := self.lock(unit, dimension):
            raise BadInput(reason)
        key = (self.coder, unit.id, dimension.id)
        revision = after(self.coding.given.get(key))
        entry = Coded(
            revision=revision,
            coder=self.coder,
            unit=unit.id,
            dimension=dimension.id,
            codes=chosen,
            codebook_revision=self.coding.revision,
        )
        record(self.vault, entry, self.coding.session_of[unit.id])
        self.coding.given[key] = entry

    def note(self, unit: Unit, text: str) -> None:
        """Store the coder's memo on a unit."""
        if len(text := text.strip()) > MOST_MEMO:
            raise BadInput(f"A memo holds up to {MOST_MEMO:,} characters. Shorten this one.")
        if text != self.coding.memo(self.coder, unit):
            key = (self.coder, unit.id)
            entry = Memo(
                revision=after(self.coding.memos.get(key)), coder=self.coder, unit=unit.id, text=text
            )
            record(self.vault, entry, self.coding.session_of[unit.id])
            self.coding.memos[key] = entry
