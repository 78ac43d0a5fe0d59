"""Changing several files of a folder so that a crash leaves all of the changes or none."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import AxleError

EARLIER = "earlier"
_PREPARING, _READY, _REMOVE, _WAS = ".preparing", ".saving", ".remove", ".was"


@dataclass(frozen=True)
class _Step:
    """One file's change: where its new content waits, where that goes, and where the old is kept."""

    staged: Path
    target: Path
    kept: Path

    @property
    def overtaken(self) -> bool:
        """Whether another program has changed the file since this change was prepared."""
        was = self.staged.with_name(self.target.name + _WAS)
        return was.exists() and self.target.exists() and was.read_bytes() != _hash(self.target)


def _hash(path: Path) -> bytes:
    with files.writing(path):
        return files.sha256(path).encode() if path.exists() else b""


def _move(source: Path, target: Path, named: Path) -> None:
    files.make_folder(target.parent)
    with files.writing(named):
        source.replace(target)


def _steps(folder: Path) -> list[_Step]:
    ready, steps = folder / _READY, []
    for staged in sorted(ready.rglob("*")):
        if staged.is_file() and staged.suffix != _WAS and not staged.name.startswith("."):
            stamp, *names = staged.relative_to(ready).parts
            name = "/".join(names).removesuffix(_REMOVE)
            steps.append(_Step(staged, folder / name, folder / EARLIER / stamp / name))
    return steps


def change(folder: Path, contents: Mapping[str, bytes | None]) -> None:
    """Write each file, or remove it for None. What is replaced or removed is kept under `earlier/`.

    If one file can't be replaced, as when Excel has it open, none is.
    """
    if not contents:
        return
    preparing = folder / _PREPARING
    shutil.rmtree(preparing, ignore_errors=True)
    try:
        stamp = preparing / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        for name, data in contents.items():
            files.make_folder((stamp / name).parent)
            files.write_bytes(stamp / (name if data is not None else name + _REMOVE), data or b"")
            files.write_bytes(stamp / (name + _WAS), _hash(folder / name))
        _move(preparing, folder / _READY, folder)  # From here on, a crash doesn't stop the change.
        _clear_the_way(folder)
    finally:
        shutil.rmtree(preparing, ignore_errors=True)
    finish(folder)


def _clear_the_way(folder: Path) -> None:
    """Move every old file to `earlier/`; or, if one won't move, put them back and call the change off."""
    moved = []
    try:
        for step in _steps(folder):
            if step.target.exists():
                _move(step.target, step.kept, step.target)
                moved.append(step)
    except AxleError:
        for step in moved:
            _move(step.kept, step.target, step.target)
        _move(folder / _READY, folder / _PREPARING, folder)
        raise


def finish(folder: Path) -> None:
    """Complete a change that was interrupted. A file edited since then stays, and ours goes to `earlier/`."""
    for step in _steps(folder):
        overtaken = step.overtaken
        if step.target.exists() and not overtaken:
            _move(step.target, step.kept, step.target)
        if step.staged.suffix == _REMOVE:
            with files.writing(step.target), suppress(FileNotFoundError):
                step.staged.unlink()
        elif overtaken:
            _move(step.staged, step.kept.with_name(f"not saved - {step.kept.name}"), step.target)
        else:
            _move(step.staged, step.target, step.target)
    shutil.rmtree(folder / _READY, ignore_errors=True)
