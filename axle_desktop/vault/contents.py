"""What one file holds, as plain values. Every kind of file is read into this before it is merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.records.cards import Card
from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import Lines, digest
from axle_desktop.records.session import Tombstone
from axle_desktop.study.media.source import Source
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import migrations, places, tombstones
from axle_desktop.vault.desk import Coverage
from axle_desktop.vault.post import Laptop
from axle_desktop.vault.sealed import SealedCopy
from axle_desktop.vault.sessions import Summary, Unreadable
from axle_desktop.vault.settings import Settings
from axle_desktop.vault.store import Store


class Origin(Enum):
    KIT = auto()
    UPDATE = auto()
    BUNDLE = auto()
    THIS_VAULT = auto()
    """A backup or a copy of the vault that takes it in."""
    CLONE = auto()
    """The same, but it may be running on another computer, so its sessions can't be resumed here."""
    OTHER = auto()

    @property
    def own(self) -> bool:
        return self in (Origin.THIS_VAULT, Origin.CLONE)


@dataclass(frozen=True)
class Copy:
    """One copy of a session, with the id and the hash that its file gives for it."""

    id: str
    digest: str
    lines: Lines
    local: bool = False
    mark: str = ""
    """For one that came sealed: what its laptop knows it by."""


@dataclass(frozen=True)
class Position:
    """How far a file had come in the lead vault's two sequences, of amendments and of updates."""

    update: int = 0
    amendment: int = 0
    version: str = ""
    """Empty in a bundle of format 1, which doesn't give its amendment."""


class CardName(Record):
    """A card without its words, which is all that an update says of a rejected one."""

    session: str
    item: str


@dataclass(frozen=True)
class CardDecisions:
    approved: Sequence[Card]
    rejected: Sequence[Card | CardName]


@dataclass(frozen=True)
class Bookkeeping:
    """What only a copy of the same vault passes on."""

    settings: Settings
    laptops: Sequence[Laptop]
    arrivals: Sequence[tuple[str, str]]
    delivered: Mapping[str, bool]


@dataclass(frozen=True)
class Contents:
    path: Path
    origin: Origin
    source: str = ""
    """What it is and where it came from, in words."""
    format: int = migrations.FORMAT
    signer: str | None = None
    """The key that signed a kit, bundle or update, or empty if none did. Other files have no signature."""
    stamp: str = ""
    """See `files.stamp`. Empty if merging this doesn't cover the whole file."""
    clean_of: int = 0
    """For a backup: the number of withdrawals of which it holds no trace."""
    versions: Sequence[StudyVersion] = ()
    sessions: Sequence[Copy] = ()
    sealed: Sequence[SealedCopy] = ()
    seal: bool = False
    """It says that the study's laptops seal their sessions."""
    already_held: Sequence[Summary] = ()
    """Copies that weren't read, because the vault has them."""
    unreadable: Sequence[Unreadable] = ()
    ledgers: Sequence[Ledger] = ()
    tombstones: Sequence[Tombstone] = ()
    refusals: Sequence[str] = ()
    position: Position = field(default_factory=Position)
    cards: CardDecisions | None = None
    arrived: frozenset[str] | None = None
    """All that the lead vault acknowledged having, as of `position.update`."""
    coverage: Coverage | None = None
    sender: Laptop | None = None
    bookkeeping: Bookkeeping | None = None
    rejected: Sequence[tuple[str, str]] = ()
    """The records that can't be used: what each is, and why not."""
    refused_sessions: int = 0
    """How many of those are sessions."""


def of_store(store: Store, known: frozenset[str] = frozenset()) -> Contents:
    """The work in a store, without reading the sessions whose hashes are `known`."""
    with store.transaction():
        held, copies = store.settings, store.sessions.summaries(every_copy=True)
        return Contents(
            store.path,
            Origin.OTHER,
            source=tr("The vault of {site}.", site=held.site),
            versions=store.versions.all(),
            sessions=[
                Copy(each.id, each.digest, store.sessions.lines(each.copy), each.local)
                for each in copies
                if each.digest not in known
            ],
            already_held=[each for each in copies if each.digest in known],
            sealed=[
                each
                for name in {
                    cover.id for own in store.sealed.covers() for cover in own if cover.mark not in known
                }
                for each in store.sealed.copies(name)
                if each.cover.mark not in known
            ],
            unreadable=store.sessions.unreadable(),
            ledgers=store.ledgers.all(),
            tombstones=store.tombstones.all(),
            refusals=store.desk.refusals(),
            position=Position(held.update_number, held.amendment, held.version),
            cards=CardDecisions(store.cards.decided(True), store.cards.decided(False)),
        )


def _opened(found: Contents, study_key: str) -> Contents:
    sessions, rejected = list(found.sessions), list(found.rejected)
    for each in found.sealed:
        try:
            lines = each.lines(study_key)
            sessions.append(Copy(each.cover.id, digest(lines), lines, mark=each.cover.mark))
        except ValueError as error:
            rejected.append((tr("A sealed session"), str(error)))
    return replace(found, sessions=sessions, sealed=(), rejected=rejected)


def of_copy(source: Store, into: Store, origin: Origin = Origin.THIS_VAULT) -> Contents:
    """What another vault file of the same study holds. `origin` applies if it is a copy of `into`."""
    theirs, ours = source.settings, into.settings
    if theirs.study_public_key != ours.study_public_key:
        raise BadInput(
            tr("{name} belongs to another study. Check where it came from.", name=source.path.name)
        )
    found = of_store(source, into.sessions.digests() | into.sealed.marks())
    # The source is closed before these are merged, so what `into` lacks of their media is read now.
    media = {name: content for each in found.versions for name, content in into.versions.new_media(each)}
    found = replace(found, versions=[each.with_source(Source(media.get)) for each in found.versions])
    listed = tombstones.read_list(source.path.with_name(places.WITHDRAWN))
    listed |= tombstones.read_list(places.withdrawn(source.path))
    unheard = [Tombstone(session=each) for each in sorted(listed - source.tombstones.ids())]
    withdrawn = [*found.tombstones, *unheard]
    if ours.study_key:
        found = _opened(found, ours.study_key)
    elif theirs.identity != ours.identity and found.sealed:
        raise BadInput(
            tr("{name} has sealed sessions. Give the researcher a bundle from it.", name=source.path.name)
        )
    if theirs.identity != ours.identity:
        return replace(found, tombstones=withdrawn, position=Position(), cards=None)
    delivered = source.post.delivered()
    return replace(
        found,
        origin=origin,
        seal=theirs.seal,
        source=tr("A backup of this vault."),
        format=source.format_on_disk,
        stamp=files.stamp(source.path),
        # Format 1 kept the names of the files in which a withdrawn session had arrived.
        clean_of=0 if source.format_on_disk == 1 else len(found.tombstones),
        tombstones=withdrawn,
        arrived=frozenset(each for each, confirmed in delivered.items() if confirmed),
        coverage=source.desk.coverage(),
        bookkeeping=Bookkeeping(theirs, source.post.laptops(), source.post.arrivals(), delivered),
    )
