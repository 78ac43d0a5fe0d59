"""What to do with a file that is dropped on the window, or opened with a double click."""

from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from axle_desktop import files
from axle_desktop.signatures import Signature, signature
from axle_desktop.vault import places


class Opening(Enum):
    """What the window does with a file that it is given while no vault is open."""

    SET_UP = auto()
    RESTORE = auto()
    UNLOCK = auto()
    MERGE = auto()


def opening_for(path: Path) -> Opening:
    kind = None
    with suppress(OSError):
        kind = signature(path)
    ending = path.suffix.lower()
    if kind is Signature.KIT or (kind is None and ending == ".axlekit"):
        return Opening.SET_UP
    if places.is_backup(path):
        return Opening.RESTORE
    if kind is Signature.SEALED or files.is_folder(path) or ending in (".axlebundle", ".axleupdate"):
        return Opening.MERGE
    return Opening.UNLOCK
