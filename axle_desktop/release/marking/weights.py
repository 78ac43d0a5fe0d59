"""The marking models' files: their pins, whether they are here, and getting them."""

import tomllib
from functools import cache
from pathlib import Path

from axle_desktop import assets, files
from axle_desktop.errors import BadInput
from axle_desktop.llm import transfer
from axle_desktop.llm.manifest import Pin
from axle_desktop.progress import Progress, silent
from axle_desktop.records.log import digest

NAME = "marking"
"""What `axle models` calls the two together, and their folder's name."""
RESOURCES = assets.RESOURCES / "marking"


@cache
def pins() -> tuple[Pin, ...]:
    """The model of names, and then the model of meaning."""
    listed = tomllib.loads((RESOURCES / "models.toml").read_text(encoding="utf-8"))["models"]
    return tuple(Pin(**each) for each in listed)


@cache
def edition() -> str:
    """A hash of the pins, examples and word lists. What was read under another edition is read again."""
    names = ("models.toml", "examples.txt", "words.toml")
    return digest([(RESOURCES / name).read_text(encoding="utf-8") for name in names])[:16]


def home() -> Path:
    return assets.models_folder() / NAME


def folder(pin: Pin) -> Path:
    return home() / pin.name


def are_in(place: Path) -> bool:
    """Whether every file is in this folder at its pinned size. Hashes are checked as files arrive."""
    wanted = [(place / pin.name / file.name, file.size) for pin in pins() for file in pin.files]
    return all(path.is_file() and path.stat().st_size == size for path, size in wanted)


def installed() -> bool:
    return are_in(home())


def download(progress: Progress = silent) -> None:
    """Fetch whatever is missing or damaged."""
    for pin in pins():
        files.make_folder(folder(pin))
        for file in pin.files:
            transfer.download(pin, file, folder(pin), progress)


def add(source: Path, progress: Progress = silent) -> None:
    """Copy the models in from another computer's `marking` folder."""
    if not are_in(source):
        raise BadInput(f"{source} doesn’t hold the marking models. Copy their whole folder.")
    for pin in pins():
        files.make_folder(folder(pin))
        for file in pin.files:
            transfer.copy(source / pin.name / file.name, folder(pin) / file.name, file.sha256, progress)
