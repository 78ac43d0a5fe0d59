"""Finding the files to merge in a folder or on a stick, by what they hold and at any depth."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from axle_desktop.exchange.container import Kind
from axle_desktop.signatures import Signature, signature
from axle_desktop.vault import drives, places

SUFFIXES = (*(kind.suffix for kind in Kind), places.SUFFIX)
_MERGEABLE = (Signature.SEALED, Signature.KIT, Signature.VAULT)
_BESIDE_A_VAULT = (Signature.RECOVERY, Signature.WITHDRAWALS, Signature.RECORDING)
_TRASH = re.compile(r"\.trash(es|-\d+)?|\$recycle\.bin|recycle[rd]", re.IGNORECASE)
_SYSTEM = re.compile(r"System Volume Information|lost\+found|\.(Spotlight-V100|fseventsd|TemporaryItems)")
_LITTER = re.compile(r"\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\..*\.(part|lock)|.*-journal")
_DAMAGED = re.compile(r".*\.axle\.damaged-\d+")


@dataclass
class Found:
    files: list[Path] = field(default_factory=list)
    """Each is one of axle's by its content or its ending, or is something that couldn't be read."""
    in_trash: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)


def search(folder: Path) -> Found:
    found = Found()

    def unreadable(error: OSError) -> None:
        if not _in_trash(Path(error.filename), folder):
            found.files.append(Path(error.filename))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _SYSTEM.fullmatch(name))
        for path in (Path(parent, name) for name in sorted(names) if not _LITTER.fullmatch(name)):
            try:
                kind = signature(path)
            except OSError:
                kind = Signature.SEALED  # Merging it will say why it can't be read.
            ours = (kind in _MERGEABLE or path.suffix.lower() in SUFFIXES) and not _DAMAGED.fullmatch(
                path.name
            )
            if _in_trash(path, folder):
                found.in_trash += [path] * ours
            elif ours:
                found.files.append(path)
            elif kind not in _BESIDE_A_VAULT and path.name != drives.MARK:
                found.others.append(path)
    return found


def _in_trash(path: Path, folder: Path) -> bool:
    return any(_TRASH.fullmatch(part) for part in path.relative_to(folder).parts)
