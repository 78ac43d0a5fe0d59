"""Taking a researcher's pictures and sounds into a study, without their metadata."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study.item import Item
from axle_desktop.study.media import pictures, sounds
from axle_desktop.study.media.source import FOLDER, LARGEST, LARGEST_TOGETHER, Source, digest, folded
from axle_desktop.study.schema import Study

KINDS = {"image": pictures, "sound": sounds}
"""By the item's field."""
_LARGEST_ORIGINAL = 150 * files.MB


@dataclass
class Library:
    """A study's media, and those that have been taken in since. It only grows, so an edit can be undone."""

    hashes: dict[str, str]
    """By name."""
    held: Source
    taken: dict[str, bytes] = field(default_factory=dict)
    """By hash."""

    @classmethod
    def of(cls, study: Study) -> "Library":
        return cls(dict(study.media), study.source)

    def given_to(self, study: Study) -> Study:
        return study.with_media(self.hashes, Source(self.taken.get, self.held))

    def take(self, role: str, path: Path) -> str:
        """Returns the name by which an item's field `role` refers to the cleaned copy."""
        original = files.read_bytes(path, _LARGEST_ORIGINAL)
        stem = re.sub(r"[^\w-]+", "-", path.stem).strip("-")[:60] or KINDS[role].NOUN
        stem += f"-{digest(original)[:8]}"
        known = (stem + ending for ending in ((".png", ".jpg") if role == "image" else (".mp3",)))
        if name := next((each for each in known if self.hashes.get(each) in self.taken), None):
            return name
        try:
            own = self.hashes.get(path.name) == digest(original) and len(original) <= LARGEST
            if own and not KINDS[role].tells_place(original):
                return path.name
            data, ending = KINDS[role].cleaned(original, LARGEST)
            if len(data) > LARGEST:
                raise BadInput(f"is over the limit of {LARGEST // files.MB} MB. Make it smaller.")
        except BadInput as fault:
            raise BadInput(f"The {KINDS[role].NOUN} {path.name} {fault}") from None
        self.hashes[stem + ending] = digest(data)
        self.taken[digest(data)] = data
        return stem + ending

    def take_recorded(self, wav: bytes) -> str:
        """Returns the name of a sound that was recorded in the editor."""
        data, ending = sounds.cleaned(wav, LARGEST)
        self.hashes[name := f"clip-{digest(data)[:12]}{ending}"] = digest(data)
        self.taken[digest(data)] = data
        return name

    def size_of(self, item: Item) -> int:
        """How many bytes were taken in for an item."""
        return sum(len(self.taken.get(self.hashes[name], b"")) for name in item.media.values())


class Finder:
    """Finds the files that an item file names: beside it, or in a folder beside it."""

    def __init__(self, item_file: Path) -> None:
        self._folder = item_file.parent
        self._listed: dict[Path, Mapping[str, Path]] = {}

    def __call__(self, role: str, name: str) -> Path:
        if "://" in name:
            raise BadInput(f"{name} is an address, and nothing is fetched. Save the file, and give its name.")
        given = PureWindowsPath(unquote(name.rpartition("?d=")[2]))  # Label Studio's way to name a file.
        inner = (given.parts, given.parts[-1:], *((each, *given.parts[-1:]) for each in (FOLDER, f"{role}s")))
        for path in (self._folder / name, *map(self._walk, inner)):
            if path and path.is_file():
                return path
        raise BadInput(
            f"The {KINDS[role].NOUN} {name} isn't there. Put it beside the file of items, or give its path."
        )

    def _walk(self, parts: tuple[str, ...]) -> Path | None:
        path: Path | None = self._folder
        for part in parts:
            if path is None or not files.is_folder(path):
                return None
            if path not in self._listed:
                self._listed[path] = {folded(each.name): each for each in path.glob("*")}
            path = self._listed[path].get(folded(part))
        return path


def over_the_limit(size: int) -> str:
    """Why a study can't have media of this many bytes together, if it can't."""
    limit = (
        f"The pictures and sounds come to over {LARGEST_TOGETHER // files.MB} MB, which is a study's limit."
    )
    return f"{limit} Use fewer or smaller ones." if size > LARGEST_TOGETHER else ""
