"""Updates: what the lead vault sends back to the laptops that the researcher has confirmed."""

from collections import Counter

from axle_desktop import files
from axle_desktop.exchange import bundles, kits
from axle_desktop.exchange.container import Container, Count, Kind, pack
from axle_desktop.language import tr
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Record
from axle_desktop.records.fieldwork import Targets
from axle_desktop.records.log import digest
from axle_desktop.records.session import Tombstone
from axle_desktop.vault import keys
from axle_desktop.vault.contents import CardDecisions, CardName, Contents, Origin, Position
from axle_desktop.vault.desk import Coverage
from axle_desktop.vault.post import Laptop
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.store import Store


class UpdateManifest(kits.KitManifest):
    number: Count


class _Arrived(Record):
    hash: str


class _Labels(Record):
    item: str
    labels: Count


class _Recipient(Record):
    code: str


def _media_for(store: Store, laptops: list[Laptop]) -> set[str]:
    """The current version's pictures and sounds, apart from those that every laptop is known to have."""
    known, wanted = set(store.versions.hashes()), set(store.study.media.values())
    had = [
        store.versions.get(each.version).study.media.values() if each.version in known else ()
        for each in laptops
    ]
    return wanted - wanted.intersection(*had)


def _steering(store: Store, laptops: list[Laptop]) -> dict[str, list[object]]:
    """What laptops need to deal the thinnest items first, in a study that deals from a pool."""
    if not store.study.design.labelling.per_person:
        return {}
    counts = Counter(label.item for session in store.sessions.stream() for label in session.labels)
    return {
        "coverage": [{"item": item.id, "labels": counts[item.id]} for item in store.study.items],
        "laptops": [{"code": each.code} for each in laptops if each.role == Role.LAPTOP],
    }


def _coverage(container: Container, own_code: str) -> Coverage:
    """An item's next labels go to the laptops in turn, and each item starts its round at another."""
    codes = [each.code for each in container.records("laptops", _Recipient, "Laptop")]
    if own_code not in codes:
        return Coverage({})
    rank, totals = codes.index(own_code), container.records("coverage", _Labels, tr("Count of labels"))
    waits = ((each, (rank - place - each.labels) % len(codes)) for place, each in enumerate(totals))
    return Coverage({each.item: each.labels + wait for each, wait in waits}, len(codes))


def make(store: Store, laptops: list[Laptop]) -> bytes:
    """The update with the vault's current number, encrypted to these laptops and to the study key."""
    with store.transaction():
        held, withdrawn = store.settings, store.tombstones.all()
        manifest = UpdateManifest(
            format=kits.format_needed(store),
            kind=Kind.UPDATE,
            study_public_key=held.study_public_key,
            version=held.version,
            amendment=held.amendment,
            seal=held.seal,
            number=held.update_number,
        )
        arrived = store.sessions.digests() | {each.digest for each in store.ledgers.all()}
        arrived |= {digest(each.lines) for each in store.sessions.unreadable()}
        arrived |= store.sealed.superseded()
        approved = store.cards.decided(True)
        lists: dict[str, list[object]] = {
            "cards": list(map(Card.in_format1 if manifest.format == 1 else Card.model_dump, approved)),
            "rejected": [{"session": card.session, "item": card.item} for card in store.cards.decided(False)],
            # The details go in a list of their own, so that no app refuses a withdrawal over one of them.
            "withdrawals": [{"session": each.session, "practice": each.practice} for each in withdrawn],
            "tombstones": [each.model_dump(mode="json") for each in withdrawn],
            "arrived": [{"hash": each} for each in sorted(arrived)],
        }
        lists |= _steering(store, laptops)
        lists["ledgers"] = [
            {"topic": each.topic, "author": each.author, "session": "", "entries": each.entries}
            for each in store.ledgers.all(Targets.topic)
        ]
        content = pack(manifest, [store.versions.current], lists, held.identity, _media_for(store, laptops))
    return keys.seal(content, [*(each.public_key for each in laptops), held.study_public_key])


def read(container: Container, held: Settings) -> Contents:
    manifest = container.manifest(UpdateManifest)
    withdrawn = container.records("withdrawals", Tombstone, "Withdrawal")
    if "tombstones" in manifest.counts:
        withdrawn += container.records("tombstones", Tombstone, tr("Withdrawal's detail"))
    arrived = [each.hash for each in container.records("arrived", _Arrived, "Arrival")]
    return Contents(
        container.path,
        Origin.UPDATE,
        source=f"Update {manifest.number}.",
        signer=container.signer,
        seal=manifest.seal,
        stamp=files.stamp(container.path),
        versions=[container.version(manifest.version)],
        tombstones=withdrawn,
        ledgers=bundles.read_ledgers(container) if "ledgers" in manifest.counts else (),
        position=Position(manifest.number, manifest.amendment, manifest.version),
        cards=CardDecisions(
            container.records("cards", Card, "Card"),
            container.records("rejected", CardName, tr("Rejected card")),
        ),
        arrived=frozenset([*arrived, *(each.session for each in withdrawn)]),
        coverage=_coverage(container, keys.fingerprint(held.public_key))
        if "coverage" in manifest.counts
        else Coverage({}),
        rejected=container.rejected,
    )
