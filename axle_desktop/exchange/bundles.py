"""Bundles: all of a vault's sessions, ledgers and withdrawals, encrypted to the study key."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field, JsonValue

from axle_desktop import files
from axle_desktop.exchange import withdrawals
from axle_desktop.exchange.archive import Archive, Count, Kind, Manifest, PublicKey, pack
from axle_desktop.exchange.results import FileResult
from axle_desktop.progress import Progress
from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import Lines, Outcome, canonical, digest
from axle_desktop.records.session import Session, SessionId, Status
from axle_desktop.records.validity import fault
from axle_desktop.signatures import Signature
from axle_desktop.study.schema import Study
from axle_desktop.vault import keys
from axle_desktop.vault.post import Laptop
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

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


class _SessionRecord(Record):
    id: SessionId
    hash: str
    events: _Entries


class _LedgerRecord(Record):
    topic: _Name
    author: _Name
    session: Annotated[str, Field(pattern="^([0-9a-f]{32})?$")]
    entries: _Entries


def write(vault: Vault, path: Path, progress: Progress) -> int:
    """Returns the number of sessions, once the file has been read back."""
    with vault.transaction():
        vault.change(bundle_number=vault.settings.bundle_number + 1)
        held, copies = vault.settings, vault.sessions.summaries(every_copy=True)

        def sessions() -> Iterator[object]:
            for done, copy in enumerate(copies):
                progress("Packing sessions", done, len(copies))
                events = [json.loads(line) for line in vault.sessions.lines(copy.copy)]
                yield {"id": copy.id, "hash": copy.digest, "events": events}

        ledgers = (
            {"topic": each.topic, "author": each.author, "session": each.session, "entries": each.entries}
            for each in vault.ledgers.all()
        )
        manifest = BundleManifest(
            kind=Kind.BUNDLE,
            study_public_key=held.study_public_key,
            public_key=held.public_key,
            site=held.site,
            role=held.role,
            number=held.bundle_number,
            written=datetime.now().astimezone().isoformat(timespec="seconds"),
            update_number=held.update_number,
            declined_consent=tuple(vault.desk.refusals()),
        )
        versions = map(vault.versions.get, sorted({copy.version for copy in copies}))
        lists = {"sessions": sessions(), "ledgers": ledgers, "withdrawals": withdrawals.listed(vault)}
        content = pack(manifest, versions, lists)
        delivered = [copy.digest for copy in copies] + [each.session for each in vault.tombstones.all()]
    progress("Writing and reading back", 0, 0)
    files.write_bytes(path, keys.seal(content, [held.study_public_key]), over=Signature.SEALED)
    vault.post.note_delivered(delivered, confirmed=False)
    return len({copy.id for copy in copies})


def take_in(vault: Vault, archive: Archive, result: FileResult, progress: Progress) -> None:
    manifest = archive.manifest(BundleManifest)
    result.source = f"Bundle {manifest.number} from {manifest.site}."
    studies = {}
    for version in archive.versions():
        vault.versions.add(version)
        studies[version.hash] = version.study
    withdrawals.take_in(vault, archive, result)
    held, real, complete = set(), set(), set()
    for number, record in enumerate(archive.records("sessions", _SessionRecord), 1):
        progress(f"Merging {archive.name}", number, manifest.counts["sessions"])
        try:
            session, lines = _session(record, studies)
        except ValueError as error:
            result.sessions[Outcome.REFUSED] += 1
            result.reject(f"Session {number}", str(error))
            continue
        result.sessions[vault.merge_session(session, lines)] += 1
        held.add(session.id)
        if not session.start.practice:
            real.add(session.id)
            complete |= {session.id} if session.status is Status.COMPLETE else set()
    for number, entry in enumerate(archive.records("ledgers", _LedgerRecord), 1):
        if entry is None:
            result.reject(f"Researcher's record {number}", "it is malformed")
            continue
        ledger = Ledger(entry.topic, entry.author, entry.session, tuple(map(canonical, entry.entries)))
        result.ledgers[vault.ledgers.merge(ledger)] += 1
        held |= {entry.session} - {""}
    vault.desk.merge_refusals(manifest.declined_consent)
    vault.post.note_arrivals((session_id, str(result.path.absolute())) for session_id in held)
    own = vault.settings
    if own.role is Role.LEAD:  # A lead restored from an old backup must not number an update twice.
        vault.change(update_number=max(own.update_number, manifest.update_number))
    if manifest.public_key != own.public_key:
        vault.post.meet(
            Laptop(
                public_key=manifest.public_key,
                site=manifest.site,
                role=manifest.role,
                confirmed=False,
                bundle_number=manifest.number,
                bundle_file=archive.name,
                written=manifest.written,
                sessions=len(real),
                complete=len(complete),
            )
        )


def _session(record: _SessionRecord | None, studies: dict[str, Study]) -> tuple[Session, Lines]:
    """Raises ValueError with a reason that quotes nothing from the record."""
    if record is None:
        raise ValueError("it is malformed")
    try:
        lines = tuple(map(canonical, record.events))
        session = Session.from_lines(lines)
    except ValueError:
        raise ValueError("its events are malformed") from None
    if (session.id, digest(lines)) != (record.id, record.hash):
        raise ValueError("it doesn't match its id or hash")
    if session.start.study_version not in studies:
        raise ValueError("its study version isn't in the bundle")
    if problem := fault(session, studies[session.start.study_version]):
        raise ValueError(problem)
    return session, lines
