"""A vault's codebook: where it starts from, and its revisions."""

import re
from collections.abc import Collection
from pathlib import Path

from axle_desktop.coding import codebook
from axle_desktop.coding.codebook import Codebook
from axle_desktop.coding.entries import CodebookRevised
from axle_desktop.coding.state import Coding
from axle_desktop.records.entries import after
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


def _stored(vault: Vault) -> CodebookRevised | None:
    return Coding(vault.ledgers.all(CodebookRevised.topic)).revised


def current(vault: Vault) -> Codebook:
    """The vault's latest revision; before there is one, the study folder's or the built-in codebook."""
    if stored := _stored(vault):
        return stored.codebook
    folder = vault.settings.study_folder
    if folder and Path(folder, codebook.FILE_NAME).is_file():
        return codebook.read(Path(folder, codebook.FILE_NAME))
    return codebook.built_in()


def revise(vault: Vault, revised: Codebook) -> None:
    vault.require_lead("revise the codebook")
    stored = _stored(vault)
    if stored is None or stored.codebook != revised:
        record(vault, CodebookRevised(revision=after(stored), codebook=revised))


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


def new_id(label: str, taken: Collection[str]) -> str:
    """The id of a new code or dimension. It stays when the label changes, so its codings still count."""
    stem = "-".join(re.findall(r"\w+", label.casefold()))[:70] or "code"
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3))]
    return next(each for each in candidates if each not in taken)
