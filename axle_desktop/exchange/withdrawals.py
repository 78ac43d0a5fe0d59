"""The withdrawals that bundles and updates both carry."""

from axle_desktop.exchange.archive import Archive
from axle_desktop.exchange.results import FileResult
from axle_desktop.records.session import Tombstone
from axle_desktop.vault.vault import Vault


def listed(vault: Vault) -> list[object]:
    return [tombstone.model_dump(mode="json") for tombstone in vault.tombstones.all()]


def take_in(vault: Vault, archive: Archive, result: FileResult) -> list[str]:
    """Returns the ids of the sessions."""
    ids = []
    for number, tombstone in enumerate(archive.records("withdrawals", Tombstone), 1):
        if tombstone is None:
            result.reject(f"Withdrawal {number}", "it is malformed")
        else:
            result.erased += vault.tombstones.add(tombstone)
            ids.append(tombstone.session)
    return ids
