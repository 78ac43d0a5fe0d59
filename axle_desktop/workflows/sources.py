"""Where an analysis or an export takes its data from: a vault, or the published data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.published import importing
from axle_desktop.records.dataset import Dataset

if TYPE_CHECKING:
    from axle_desktop.vault.vault import Vault


@contextmanager
def opened(
    source: Path, unlock: Callable[[Path], "Vault"], progress: Progress = silent, *, practice: bool = False
) -> Iterator[Dataset]:
    """The source's data, for as long as the block lasts. `unlock` is called only for a vault."""
    if not source.is_dir() and source.suffix.casefold() != ".json":
        with unlock(source) as vault:
            yield vault.dataset(practice=practice)
    elif practice:
        raise BadInput("The published data has no practice sessions. Leave out --practice, or name a vault.")
    else:
        yield importing.dataset(source, progress)
