"""Writing typed entries to a vault's ledgers."""

from axle_desktop.records.entries import Entry
from axle_desktop.vault import keys
from axle_desktop.vault.vault import Vault


def record(vault: Vault, entry: Entry, session: str = "") -> None:
    """Each vault writes as an author of its own, so that two vaults' ledgers never diverge."""
    author = keys.fingerprint(vault.settings.public_key)
    vault.ledgers.append(entry.topic, author, session, entry.model_dump(mode="json"))
