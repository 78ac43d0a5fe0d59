"""The packaged app, and what came with it. The first window uses this, so it imports nothing slow."""

import platform
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from axle_desktop import __version__, assets

ARCHIVES = ("axle-*.tar.gz", "axle-*.zip", "axle-*-setup.exe")
STICK_FOLDER = "axle-setup-"


def app_folder() -> Path | None:
    """The packaged app that is running, or `None` when axle runs from source."""
    if not getattr(sys, "frozen", False):
        return None
    program = Path(sys.executable).resolve()
    return next((each for each in program.parents if each.suffix == ".app"), program.parent)


def archive_name() -> str:
    """Of the app for this system, without its ending."""
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    return f"axle-{__version__}-{system}-{platform.machine().lower()}"


def pack_app(app: Path, folder: Path) -> Path:
    """A stick drops links and run bits, which a tar keeps. Windows needs neither."""
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(folder / archive_name()), kind, app.parent, app.name))


def _around_app() -> list[Path]:
    """Unpacking may put the app one folder deeper than its archive."""
    app = app_folder()
    return [app, *app.parents[:2]] if app else []


def _visible(folders: Iterable[Path], *patterns: str) -> Iterator[Path]:
    for folder in folders:
        for pattern in patterns:
            with suppress(OSError):  # An empty card reader, or a drive that isn't ours to read.
                yield from (path for path in sorted(folder.glob(pattern)) if not path.name.startswith("."))


def app_archives() -> list[Path]:
    """The downloads, for any system, that lie beside the app or that this checkout has built."""
    folders = _around_app() or [assets.TEMPLATES.parent / "dist"]
    return list({path.name: path for path in _visible(folders, *ARCHIVES)}.values())


def find_kit() -> Path | None:
    """A kit beside the app, or else on a prepared stick that is plugged in."""
    drives = (Path(drive.mountpoint) for drive in psutil.disk_partitions())
    folders = [*_around_app(), *_visible(drives, f"{STICK_FOLDER}*")]
    return next(_visible(folders, "*.axlekit"), None)


def sets_up(path: Path) -> bool:
    """Whether a file is part of a prepared stick. A stray zip isn't, since it may hold bundles."""
    stray = path.suffix.lower() == ".zip" and not any(map(path.match, ARCHIVES))
    return not stray and any(each.name.startswith(STICK_FOLDER) for each in path.parents)
