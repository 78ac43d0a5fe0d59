"""Who codes: names, and the vault that a second coder takes to another computer."""

import unicodedata
from pathlib import Path

from axle_desktop.coding import entries
from axle_desktop.coding.reading.excerpts import Excerpt
from axle_desktop.coding.reading.themes import Themes
from axle_desktop.coding.state import Coding
from axle_desktop.errors import BadInput
from axle_desktop.records.entries import Entry, read
from axle_desktop.vault import keys
from axle_desktop.vault.journal import record
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault

MOST_LETTERS = 60


def _spelled(coding: Coding, typed: str) -> str:
    """A name as it was first spelled, so that “sam ” goes on with Sam's work."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MOST_LETTERS:
        raise BadInput(f"A coder’s name has 1 to {MOST_LETTERS} characters. Type a name or initials.")
    known = [*coding.coders, *sorted(coding.invited)]
    return next((each for each in known if each.casefold() == name.casefold()), name)


def at_home(coding: Coding) -> list[str]:
    """The coders who work in the lead vault, and have none of their own."""
    return [each for each in coding.coders if each not in coding.invited]


def admit(coding: Coding, typed: str) -> str:
    """The name under which someone codes in a researcher's vault. Raises `BadInput` if they may not."""
    name = _spelled(coding, typed)
    if name in coding.invited:
        raise BadInput(
            f"{name} codes in a vault of their own, and their codes stay hidden. Use your own name."
        )
    return name


def write_vault(vault: Vault, path: Path, typed: str) -> str:
    """Write a coder's vault: the units, the codebook, and their own work so far. Returns its passphrase."""
    vault.require_lead("write a coder’s vault")
    ledgers = vault.ledgers.all()
    coding = Coding(ledgers, vault.study)
    name = _spelled(coding, typed)
    if not (coding.sample and coding.revised and coding.units):
        raise BadInput("There is nothing to code yet. Draw a sample first.")
    if name in at_home(coding):
        raise BadInput(f"{name} already codes in this vault. Give the second coder’s name.")
    study_wide: list[Entry] = [coding.revised, coding.sample]
    study_wide += [each for each in coding.unblinded if each.coder == name]
    work: list[entries.Coded | entries.Memo] = [*coding.given.values(), *coding.memos.values()]
    filed = [("", each) for each in study_wide]
    filed += [(coding.session_of[each.unit], each) for each in work if each.coder == name]
    themes, theirs_too = Themes(ledgers), set(coding.session_of.values())
    filed += [("", each) for each in themes.all.values()]
    filed += [("", each) for each in themes.memos.values() if each.coder == name]
    filed += [each for each in read(ledgers, Excerpt) if each[1].coder == name and each[0] in theirs_too]

    passphrase = keys.new_passphrase()
    lead = vault.settings
    about = Settings(
        role=Role.CODER, site=name, study_public_key=lead.study_public_key, lead_signer=lead.signer
    )
    with Vault.create(path, passphrase, vault.versions.current, about) as theirs, theirs.transaction():
        for version in {unit.version for unit in coding.units.values()} - {""}:
            theirs.versions.add(vault.versions.get(version))
        for ledger in ledgers:
            if (ledger.topic, ledger.author) == (entries.Unit.topic, coding.sample_id):
                theirs.ledgers.merge(ledger)
        for session, entry in filed:
            record(theirs, entry, session)
    record(vault, entries.Invited(coder=name))
    return passphrase
