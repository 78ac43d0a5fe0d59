"""Bundles: all of a vault's sessions, ledgers and withdrawals, encrypted to the study key."""

import json
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Base64Bytes, Field, JsonValue

from axle_desktop import clock, files
from axle_desktop.exchange.container import FORMAT, Container, Count, Kind, Manifest, PublicKey, pack
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import Lines, canonical, digest, require_countable
from axle_desktop.records.session import SessionId, Tombstone
from axle_desktop.vault import keys, sealed
from axle_desktop.vault.contents import CardDecisions, Contents, Copy, Origin, Position
from axle_desktop.vault.post import Laptop
from axle_desktop.vault.sessions import Unreadable
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.store import Store

_Name = Annotated[str, Field(max_length=200)]
_Entries = Annotated[list[dict[str, JsonValue]], Field(min_length=1)]


class BundleManifest(Manifest):
    public_key: PublicKey
    site: _Name
    role: Role
    number: Count
    written: _Name
    update_number: Count
    declined_consent: tuple[_Name, ...]
    version: _Name = ""
    amendment: Count = 0


class _SessionRecord(Record):
    id: SessionId
    hash: str
    events: _Entries


class _SealedRecord(Record):
    id: SessionId
    hash: str
    content: Base64Bytes
    later: Lines = ()


class _LedgerRecord(Record):
    topic: _Name
    author: _Name
    session: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")]
    entries: _Entries


class _UnreadableRecord(Record):
    id: SessionId
    lines: Lines


@dataclass(frozen=True)
class Packed:
    data: bytes
    number: int
    sessions: int
    carried: list[str]
    """The hash of each session and ledger in it, and the id of each withdrawal."""
    left_out: int
    """Ledger entries that aren't JSON."""


def _values(lines: Lines) -> list[object]:
    """Those of the lines that are sound JSON, as values."""
    values = []
    for line in lines:
        try:
            canonical(value := json.loads(line)).encode()
        except (ValueError, RecursionError):
            continue
        values.append(value)
    return values


def make(store: Store, progress: Progress) -> Packed:
    """It only reads the vault, so it works when the vault's own disk is full."""
    with store.transaction():
        held, copies = store.settings, store.sessions.summaries(every_copy=True)
        unreadable, ledgers = store.sessions.unreadable(), store.ledgers.all()
        entries = {ledger: _values(ledger.lines) for ledger in ledgers}
        withdrawn = store.tombstones.all()
        covers = [cover for own in store.sealed.covers() for cover in own]

        def sessions() -> Iterator[object]:
            for done, copy in enumerate(copies):
                progress(tr("Packing sessions"), done, len(copies))
                if len(events := _values(lines := store.sessions.lines(copy.copy))) == len(lines):
                    yield {"id": copy.id, "hash": copy.digest, "events": events}
                else:
                    unreadable.append(Unreadable(copy.id, lines))

        manifest = BundleManifest(
            format=FORMAT,
            kind=Kind.BUNDLE,
            study_public_key=held.study_public_key,
            public_key=held.public_key,
            site=held.site,
            role=held.role,
            number=held.bundle_number + 1,
            written=clock.now().isoformat(timespec="seconds"),
            update_number=held.update_number,
            declined_consent=tuple(store.desk.refusals()),
            version=held.version,
            amendment=held.amendment,
        )
        lists = {
            "sessions": sessions(),
            "sealed": (
                {
                    "id": name,
                    "hash": each.cover.digest,
                    "later": each.cover.later,
                    "content": b64encode(each.content).decode(),
                }
                for name in dict.fromkeys(cover.id for cover in covers)
                for each in store.sealed.copies(name)
            ),
            "unreadable": ({"id": each.session, "lines": each.lines} for each in unreadable),
            "ledgers": (
                {"topic": each.topic, "author": each.author, "session": each.session, "entries": values}
                for each, values in entries.items()
                if values
            ),
            "withdrawals": (each.model_dump(mode="json") for each in withdrawn),
            "rejected": (each.model_dump() for each in store.cards.decided(False) if held.role is Role.LEAD),
        }
        listed = copies + [cover.summary(counted=True) for cover in covers]
        versions = map(store.versions.get, sorted({copy.version for copy in listed}))
        content = pack(manifest, versions, lists, held.identity)
    carried = [each.digest for each in listed] + [digest(each.lines) for each in unreadable]
    return Packed(
        data=keys.seal(content, [held.study_public_key]),
        number=manifest.number,
        sessions=len({copy.id for copy in listed}),
        carried=carried + [each.digest for each in ledgers] + [each.session for each in withdrawn],
        left_out=sum(len(each.lines) - len(values) for each, values in entries.items()),
    )


def _lines(entries: _Entries) -> Lines:
    lines = tuple(map(canonical, entries))
    require_countable(lines)
    return lines


def _opened(record: _SealedRecord, study_key: str) -> Copy:
    lines = sealed.opened(record.content, record.hash, record.later, study_key)
    return Copy(record.id, digest(lines), lines, mark=sealed.mark_of(record.hash, record.later))


def read_ledgers(container: Container) -> list[Ledger]:
    return container.read(
        "ledgers",
        _LedgerRecord,
        "Researcher's record",
        lambda each: Ledger(each.topic, each.author, each.session, _lines(each.entries)),
    )


def read(container: Container, held: Settings) -> Contents:
    manifest = container.manifest(BundleManifest)
    sessions = container.read(
        "sessions", _SessionRecord, "Session", lambda each: Copy(each.id, each.hash, _lines(each.events))
    )
    if manifest.format > 1 and (key := held.study_key):
        sessions += container.read("sealed", _SealedRecord, "Sealed session", lambda each: _opened(each, key))
    refused_sessions = len(container.rejected)
    ledgers = read_ledgers(container)
    unreadable, rejected_cards = [], []
    if manifest.format > 1:
        unreadable = container.records("unreadable", _UnreadableRecord, "Unreadable session")
        rejected_cards = container.records("rejected", Card, "Rejected card")
    return Contents(
        container.path,
        Origin.BUNDLE,
        source=f"Bundle {manifest.number} from {manifest.site}.",
        format=manifest.format,
        signer=container.signer,
        stamp=files.stamp(container.path),
        versions=container.versions(),
        sessions=sessions,
        unreadable=[Unreadable(each.id, each.lines) for each in unreadable],
        ledgers=ledgers,
        tombstones=container.records("withdrawals", Tombstone, "Withdrawal"),
        refusals=manifest.declined_consent,
        position=Position(manifest.update_number, manifest.amendment, manifest.version),
        cards=CardDecisions((), rejected_cards),
        sender=Laptop(
            public_key=manifest.public_key,
            site=manifest.site,
            role=manifest.role,
            confirmed=False,
            bundle_number=manifest.number,
            bundle_file=files.shown(container.path.relative_to(container.path.parent)),
            written=manifest.written,
            sessions=0,
            complete=0,
            format=manifest.format,
            signer=container.signer,
            app_version=manifest.app_version[:200],
            version=manifest.version,
        ),
        rejected=container.rejected,
        refused_sessions=refused_sessions,
    )
