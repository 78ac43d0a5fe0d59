"""Everything that an analysis or an export starts from, wherever it came from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from axle_desktop.records.ledger import Ledger
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.study.schema import Study


@dataclass(frozen=True)
class Dataset:
    study: Study
    """The current version."""
    versions: Mapping[str, Study]
    """Every version that a session names, by hash."""
    sessions: Callable[[], Iterable[Session]]
    """Streams the copy that counts of each session, in order of id."""
    tombstones: tuple[Tombstone, ...] = ()
    declined_consent: int = 0
    diverging: frozenset[str] = frozenset()
    """The ids of sessions that have more than one copy."""
    ledgers: tuple[Ledger, ...] = ()
    practice: bool = False
