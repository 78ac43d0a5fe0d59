"""Updates: what the lead vault sends back to the laptops that the researcher has confirmed."""

from axle_desktop import files
from axle_desktop.exchange import kits
from axle_desktop.exchange.container import Container, Count, Kind, pack
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Record
from axle_desktop.records.log import digest
from axle_desktop.records.session import Tombstone
from axle_desktop.vault import keys
from axle_desktop.vault.contents import CardDecisions, CardName, Contents, Origin, Position
from axle_desktop.vault.store import Store


class UpdateManifest(kits.KitManifest):
    number: Count


class _Arrived(Record):
    hash: str


def make(store: Store, recipients: list[str]) -> bytes:
    """The update with the vault's current number, encrypted to these public keys and to the study key."""
    with store.transaction():
        held, withdrawn = store.settings, store.tombstones.all()
        manifest = UpdateManifest(
            format=store.versions.current.format,
            kind=Kind.UPDATE,
            study_public_key=held.study_public_key,
            version=held.version,
            amendment=held.amendment,
            number=held.update_number,
        )
        arrived = store.sessions.digests() | {each.digest for each in store.ledgers.all()}
        arrived |= {digest(each.lines) for each in store.sessions.unreadable()}
        approved = store.cards.decided(True)
        lists: dict[str, list[object]] = {
            "cards": list(map(Card.in_format1 if manifest.format == 1 else Card.model_dump, approved)),
            "rejected": [{"session": card.session, "item": card.item} for card in store.cards.decided(False)],
            # The details go in a list of their own, so that no app refuses a withdrawal over one of them.
            "withdrawals": [{"session": each.session, "practice": each.practice} for each in withdrawn],
            "tombstones": [each.model_dump(mode="json") for each in withdrawn],
            "arrived": [{"hash": each} for each in sorted(arrived)],
        }
        content = pack(manifest, [store.versions.current], lists, held.identity)
    return keys.seal(content, [*recipients, held.study_public_key])


def read(container: Container) -> Contents:
    manifest = container.manifest(UpdateManifest)
    withdrawn = container.records("withdrawals", Tombstone, "Withdrawal")
    if "tombstones" in manifest.counts:
        withdrawn += container.records("tombstones", Tombstone, "Withdrawal's detail")
    arrived = [each.hash for each in container.records("arrived", _Arrived, "Arrival")]
    return Contents(
        container.path,
        Origin.UPDATE,
        source=f"Update {manifest.number}.",
        signer=container.signer,
        stamp=files.stamp(container.path),
        versions=[container.version(manifest.version)],
        tombstones=withdrawn,
        position=Position(manifest.number, manifest.amendment, manifest.version),
        cards=CardDecisions(
            container.records("cards", Card, "Card"), container.records("rejected", CardName, "Rejected card")
        ),
        arrived=frozenset([*arrived, *(each.session for each in withdrawn)]),
        rejected=container.rejected,
    )
