"""The files of the model that checks a narrative's edits for meaning."""

from pathlib import Path

from axle_desktop import assets
from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.llm import catalogue, transfer
from axle_desktop.llm.catalogue import Entry, ModelFile
from axle_desktop.llm.manifest import pins
from axle_desktop.progress import Progress, silent

NAME = "meaning-check"


def _in(folder: Path) -> ModelFile | None:
    """The model, if each file has its pinned size. Hashes are checked as files arrive, and by `verify`."""
    pin = pins("checking")[NAME]
    model = ModelFile(NAME, pin.sha256, folder / pin.files[0].name, pin.files)
    return model if catalogue.is_whole(model) else None


def find() -> ModelFile | None:
    return _in(assets.models_folder() / NAME)


def entry() -> Entry:
    pin = pins("checking")[NAME]
    return Entry(NAME, pin, find(), catalogue.downloaded(pin))


def get(progress: Progress = silent) -> ModelFile:
    """Download whatever is missing or damaged."""
    pin = pins("checking")[NAME]
    folder = catalogue.make_room(NAME, pin.size - catalogue.downloaded(pin))
    for file in pin.files:
        transfer.download(pin, file, folder, progress)
    return ModelFile(NAME, pin.sha256, folder / pin.files[0].name, pin.files)


def holds_it(path: Path) -> bool:
    """Whether this is the model's folder, or a file in that."""
    return _in(path) is not None or (
        path.suffix in (".safetensors", ".json") and _in(path.parent) is not None
    )


def add(path: Path, progress: Progress = silent) -> ModelFile:
    """Copy it in from a stick or another computer."""
    source = _in(path) or _in(path.parent)
    if source is None:
        raise BadInput(tr("{path} isn’t a whole model. Prepare the stick again.", path=path))
    folder = catalogue.make_room(NAME, source.size)
    for part in source.parts:
        transfer.copy(source.path.with_name(part.name), folder / part.name, part.sha256, progress)
    return ModelFile(NAME, source.sha256, folder / source.path.name, source.parts)
