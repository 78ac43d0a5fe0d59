"""Where an analysis or an export takes its data from: a vault, or the published data."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.published import importing
from axle_desktop.records.dataset import Dataset
from axle_desktop.vault import keys, sealing
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Source:
    """What a page of the window works on: its vault's real or practice sessions, or the published data."""

    practice: bool = False
    published: Path | None = None


def dataset(vault: Vault, source: Source, progress: Progress = silent) -> Dataset:
    return (
        importing.dataset(source.published, progress) if source.published else vault.dataset(source.practice)
    )


def file_stem(vault: Vault, source: Source) -> str:
    """What to begin the name of a report or an export with."""
    return "published" if source.published else vault.path.stem + "-practice" * source.practice


def state(vault: Vault, source: Source) -> object:
    """A value that stays equal for as long as the source's data does."""
    if source.published:
        return source
    sessions = [each.digest for each in vault.sessions.summaries(every_copy=True)]
    return (
        source,
        sessions,
        vault.ledgers.all(),
        vault.tombstones.all(),
        vault.desk.refusals(),
        vault.versions.current.hash,
    )


def peek(path: Path, passphrase: str | None) -> AbstractContextManager[Vault]:
    """A vault for reading only, which the app may have open too."""
    Vault.require_file(path)
    if not (passphrase := passphrase or os.environ.get("AXLE_PASSPHRASE")):
        raise BadInput(f"{path.name} needs its passphrase. Give it, or set AXLE_PASSPHRASE.")
    return Vault.peek(path, passphrase)


@contextmanager
def opened(
    source: Path,
    unlock: Callable[[Path], AbstractContextManager[Vault]],
    progress: Progress = silent,
    *,
    practice: bool = False,
    key: Path | None = None,
) -> Iterator[Dataset]:
    """The source's data, for as long as the block lasts. `unlock` and `key` are only for a vault."""
    if not source.is_dir() and source.suffix.casefold() != ".json":
        with (
            unlock(source) as vault,
            sealing.unsealed(vault, keys.read_key(key)) if key else nullcontext(vault) as readable,
        ):
            yield readable.dataset(practice=practice)
    elif practice:
        raise BadInput("The published data has no practice sessions. Leave out --practice, or name a vault.")
    else:
        yield importing.dataset(source, progress)
