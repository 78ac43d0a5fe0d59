"""Recordings on their way to another vault, one in memory at a time.

A bundle that has any is its encrypted part, and then a zip of their files. They are encrypted already, and
their keys and hashes are in its sessions. The zip's comment, which ends the file, says where it begins.
"""

import errno
import hashlib
import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from axle_desktop import files
from axle_desktop.language import tr
from axle_desktop.progress import Progress
from axle_desktop.records import spoken
from axle_desktop.records.events import Recording
from axle_desktop.signatures import Signature
from axle_desktop.vault import places
from axle_desktop.vault.contents import Contents, Origin
from axle_desktop.vault.sessions import parse
from axle_desktop.vault.shelf import LARGEST, Shelf
from axle_desktop.vault.store import Store

_COMMENT = b"axle recordings begin at %012d"
_ENDING = re.compile(rb"axle recordings begin at (\d{12})")
_UNREADABLE = (zipfile.BadZipFile, KeyError, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def write(path: Path, sealed: bytes, shelf: Shelf, sessions: Collection[str], progress: Progress) -> None:
    """Write a bundle with these sessions' recordings, and read it back."""
    names = [name for name in shelf.sizes() if name[0] in sessions]
    if not names:
        files.write_bytes(path, sealed, over=Signature.SEALED)
        return
    with files.replacing(path, over=Signature.SEALED) as temporary:
        with temporary.open("wb") as file:
            file.write(sealed)
            with zipfile.ZipFile(file, "w") as packed:
                packed.comment = _COMMENT % len(sealed)
                for done, name in enumerate(names):
                    progress(tr("Copying recordings"), done, len(names))
                    if content := shelf.read(*name):
                        packed.writestr(zipfile.ZipInfo("/".join(name)), content)
        files.sync(temporary)
        progress(tr("Writing and reading back"), 0, 0)
        if not _reads_back(temporary, sealed):
            raise OSError(errno.EIO, "it read back damaged")


def _reads_back(path: Path, sealed: bytes) -> bool:
    with suppress(*_UNREADABLE), path.open("rb") as file:
        return file.read(len(sealed)) == sealed and zipfile.ZipFile(file).testzip() is None
    return False


def without_recordings(path: Path, limit: int) -> bytes:
    """A kit, bundle or update, up to where any recordings begin."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(_COMMENT % 0), os.SEEK_END)
        if (found := _ENDING.fullmatch(file.read())) and int(found[1]) <= limit:
            file.seek(0)
            return file.read(int(found[1]))
    return files.read_bytes(path, limit)


def _named_in(contents: Contents) -> Iterator[tuple[str, Recording]]:
    for copy in contents.sessions:
        if any('"recordings":' in line for line in copy.lines):
            with suppress(ValueError):  # Merging sets that session aside.
                yield from ((copy.id, each) for each in spoken.recordings(parse(copy.lines)))


@contextmanager
def _carried(path: Path) -> Iterator[Callable[[str], bytes | None]]:
    """Gives a file by its name, if it is there and can be read."""
    packed = None

    def read(name: str) -> bytes | None:
        with suppress(*_UNREADABLE):
            if packed and packed.getinfo(name).compress_type == zipfile.ZIP_STORED:
                with packed.open(name) as member:
                    return member.read(LARGEST)
        return None

    with ExitStack() as opened:
        with suppress(*_UNREADABLE):
            packed = opened.enter_context(zipfile.ZipFile(path))
        yield read


def take(store: Store, contents: Contents, progress: Progress) -> Contents:
    """Shelve a file's recordings, before its sessions are merged. Returns it with any that failed listed."""
    withdrawn = store.tombstones.ids() | {each.session for each in contents.tombstones}
    if contents.origin is not Origin.BUNDLE:
        store.shelf.take_from(Shelf(places.recordings(contents.path)), withdrawn)
        return contents
    wanted = [(session, each) for session, each in _named_in(contents) if session not in withdrawn]
    lost = 0
    with _carried(contents.path) as read:
        for done, (session, each) in enumerate(wanted):
            progress(tr("Copying recordings"), done, len(wanted))
            if store.shelf.whole(session, each):
                continue
            content = read(f"{session}/{each.name}")
            if content and hashlib.sha256(content).hexdigest() == each.sha256:
                store.shelf.put(session, each.name, content)
            else:
                lost += 1
    why = tr("{count} of them are missing or damaged. Ask for a new bundle", count=lost)
    return replace(
        contents, rejected=[*contents.rejected, *[(tr("Part of its recordings"), why)] * bool(lost)]
    )
