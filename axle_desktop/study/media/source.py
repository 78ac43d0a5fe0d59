"""Where the bytes of a study's pictures and sounds are. The study itself holds only their hashes."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from axle_desktop import files
from axle_desktop.errors import BadInput

FOLDER = "media"
LARGEST = 10 * files.MB
"""Of one picture or sound in a study."""
LARGEST_TOGETHER = 200 * files.MB
"""Of all of one version's, which every laptop holds in its vault and in each backup."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Source:
    """Looks bytes up by their hash, in several places in turn.

    It is no part of a study's content: all sources are equal, and none goes along to another process.
    """

    def __init__(self, *places: Callable[[str], bytes | None]) -> None:
        self._places = places

    def __call__(self, wanted: str) -> bytes | None:
        found = (place(wanted) for place in self._places)
        return next((data for data in found if data is not None and digest(data) == wanted), None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source)

    def __hash__(self) -> int:
        return 0

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, ()


def relative(name: str) -> str:
    """The path inside a study folder that an item's picture or sound names. Refuses one that leads out."""
    parts = [part for part in re.split(r"[/\\]", name) if part != "."]
    parts = parts[len(parts) > 1 and parts[0].lower() == FOLDER :]
    if not parts or any(
        not part or part.startswith(".") or re.search(r'[:*?"<>|\0]', part) for part in parts
    ):
        raise BadInput(f"{name} isn't the name of a file inside the study's folder “{FOLDER}”.")
    return "/".join([FOLDER, *parts])


def folded(path: str) -> str:
    """Equal for paths that are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", path).casefold()


def paths(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    """By name, the file of each one that a study folder holds, in whatever letter case."""
    held = {
        folded(path.relative_to(folder).as_posix()): path
        for inner in folder.glob("*")
        if inner.name.lower() == FOLDER
        for path in sorted(inner.rglob("*"))
        if path.is_file()
    }
    found = {}
    for name in names:
        with suppress(BadInput, KeyError):
            exact = folder / relative(name)
            found[name] = exact if exact.is_file() else held[folded(relative(name))]
    return found


def in_folder(folder: Path, names: Iterable[str]) -> tuple[Mapping[str, str], Source]:
    """By name, the hash of each of these files that a study folder holds; and their source."""
    hashes, by_hash = {}, {}
    for name, path in paths(folder, names).items():
        with suppress(OSError):
            hashes[name] = files.sha256(path)
            by_hash[hashes[name]] = path

    def read(wanted: str) -> bytes | None:
        with suppress(BadInput, KeyError):
            return files.read_bytes(by_hash[wanted], LARGEST_TOGETHER)
        return None

    return hashes, Source(read)
