"""A vault's codebook: where it starts from, its revisions, and the units that they call for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from axle_desktop.coding import codebook
from axle_desktop.coding.codebook import Codebook
from axle_desktop.coding.entries import CodebookRevised, Unit
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import UnitKind, main_kind, unit_kinds, units_of
from axle_desktop.records.entries import after, read
from axle_desktop.study.folder import CODEBOOK
from axle_desktop.study.schema import Study
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault

Draft = Mapping[str, Any]
"""A dimension or a code as it is being edited: its fields by name, with no id while it is new."""


def current(vault: Vault) -> Codebook:
    """The vault's latest revision. Before there is one, its study folder's codebook, or else a template's."""
    coding, folder = (
        Coding(vault.ledgers.all(CodebookRevised.topic), vault.study),
        vault.settings.study_folder,
    )
    if not coding.revised and folder and Path(folder, CODEBOOK).is_file():
        return codebook.read(Path(folder, CODEBOOK)).coding_by_default(main_kind(vault.study))
    return coding.codebook


def kinds_in(vault: Vault) -> dict[str, UnitKind]:
    """By id, what can be coded in the vault's study, or in an earlier version that a session was run on."""
    used = sorted({each.version for each in vault.sessions.summaries()})
    return unit_kinds([vault.study, *(vault.versions.get(each).study for each in used)])


def kinds_coded(vault: Vault, book: Codebook) -> dict[str, UnitKind]:
    """Those of `kinds_in` that the codebook has a dimension for, in the codebook's order."""
    kinds = kinds_in(vault)
    return {name: kinds[name] for name in book.kinds if name in kinds}


def misfit(book: Codebook, kinds: Collection[str]) -> str:
    """A warning if some dimensions code text that a study with these kinds of unit doesn't have."""
    idle = [f"{each.label} ({each.unit})" for each in book.dimensions if each.unit and each.unit not in kinds]
    remedy = f"Remove them, or have them code one of {', '.join(kinds)}." if kinds else "Remove them."
    return f"These dimensions code text that the study doesn’t ask for: {', '.join(idle)}. {remedy}" * bool(
        idle
    )


def file_misfit(path: Path, study: Study | None) -> str:
    """`misfit` for a codebook file. Raises `BadInput` if the file can't be read."""
    book = codebook.read(path)
    return misfit(book, unit_kinds([study])) if study else ""


def revise(vault: Vault, revised: Codebook) -> None:
    """Store a revision. If it codes a further kind of text, the sample's people get units of that kind."""
    vault.require_lead("revise the codebook")
    revised = revised.coding_by_default(main_kind(vault.study))
    with vault.transaction():
        coding = Coding(vault.ledgers.all(), vault.study)
        if coding.revised is None or coding.revised.codebook != revised:
            record(vault, CodebookRevised(revision=after(coding.revised), codebook=revised))
        people, most = set(coding.session_of.values()), coding.draw.per_person if coding.draw else 0
        add_units(vault, coding.sample_id, people, kinds_coded(vault, revised), most)


def add_units(
    vault: Vault, sample: str, sessions: Iterable[str], kinds: Mapping[str, UnitKind], most: int
) -> None:
    """Give each session its units, or `most` at random, of those `kinds` that it has none of."""
    held = defaultdict(set)
    for session_id, unit in read(
        (each for each in vault.ledgers.all(Unit.topic) if each.author == sample), Unit
    ):
        held[session_id].add(unit.kind)
    for session in filter(None, map(vault.sessions.get, sessions)):
        missing = {name: kind for name, kind in kinds.items() if name not in held[session.id]}
        units = list(units_of(session, vault.versions.get(session.start.study_version).study, missing))
        if most:
            by_kind = (sorted((u for u in units if u.kind == kind), key=lambda u: u.id) for kind in missing)
            units = [unit for own in by_kind for unit in own[:most]]
        for unit in units:
            vault.ledgers.append(
                Unit.topic, sample, session.id, unit.model_dump(mode="json", exclude_defaults=True)
            )


def undone_by(coding: Coding, revised: Codebook) -> int:
    """How many of the coders' decisions would stop counting under a revision."""
    kept = {(each.id, each.unit): each for each in revised.dimensions}
    coders = coding.coders
    return sum(
        (dimension.id, unit.kind) not in kept or not kept[dimension.id, unit.kind].accepts(given)
        for unit, dimension in coding.decisions()
        for coder in coders
        if (given := coding.codes(coder, unit, dimension))
    )


def from_drafts(coding: Coding, dimensions: Sequence[Draft]) -> Codebook:
    """The codebook that edited dimensions make. Raises `BadInput` if they make none.

    A new dimension or code never takes the id of one that has been used, or it would inherit its codings.
    """
    used_dimensions = {each.dimension for each in coding.given.values()}
    used_codes = {code for each in coding.given.values() for code in each.codes}
    named = [
        each | {"codes": _with_ids(each["codes"], used_codes)}
        for each in _with_ids(dimensions, used_dimensions)
    ]
    return codebook.checked({"dimensions": named}, "The codebook")


def _with_ids(drafts: Sequence[Draft], used: set[str]) -> list[dict[str, Any]]:
    taken, named = used | {each["id"] for each in drafts if "id" in each}, []
    for each in drafts:
        stem = "-".join(re.findall(r"\w+", each.get("label", "").casefold()))[:70] or "code"
        candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3))]
        named.append({"id": next(name for name in candidates if name not in taken), **each})
        taken.add(named[-1]["id"])
    return named
