"""Changing several files of a folder so that a crash leaves all of the changes or none."""

import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from axle_desktop import files

EARLIER = "earlier"
_PREPARING, _READY, _REMOVE = ".preparing", ".saving", ".remove"


def change(folder: Path, contents: Mapping[str, bytes | None]) -> None:
    """Write each file, or remove it for None. What is replaced or removed is kept under `earlier/`."""
    if not contents:
        return
    preparing = folder / _PREPARING
    shutil.rmtree(preparing, ignore_errors=True)
    try:
        stamp = preparing / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        for name, data in contents.items():
            files.make_folder((stamp / name).parent)
            files.write_bytes(stamp / (name if data is not None else name + _REMOVE), data or b"")
        with files.writing(folder):
            preparing.rename(folder / _READY)  # From here on, the change has happened.
    finally:
        shutil.rmtree(preparing, ignore_errors=True)
    finish(folder)


def finish(folder: Path) -> None:
    """Complete a change that was interrupted, if there is one."""
    ready = folder / _READY
    for staged in sorted(path for path in ready.rglob("*") if path.is_file()):
        stamp, *names = staged.relative_to(ready).parts
        name = "/".join(names).removesuffix(_REMOVE)
        target, kept = folder / name, folder / EARLIER / stamp / name
        with files.writing(target):
            if target.exists():
                files.make_folder(kept.parent)
                target.replace(kept)
            if staged.suffix == _REMOVE:
                staged.unlink()
            else:
                files.make_folder(target.parent)
                staged.replace(target)
    shutil.rmtree(ready, ignore_errors=True)
