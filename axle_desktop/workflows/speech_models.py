"""The speech models on this laptop. Each has a folder with its converted files and their hashes."""

import shutil
import tempfile
from pathlib import Path

from pydantic import BaseModel, ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput, DiskFull
from axle_desktop.language import tr
from axle_desktop.llm import catalogue, transfer
from axle_desktop.llm.catalogue import RECORD, Entry, ModelFile, ModelMissing, size_in_words
from axle_desktop.llm.manifest import Pin, PinnedFile
from axle_desktop.progress import Progress, silent
from axle_desktop.study import speech
from axle_desktop.study.schema import Study

WEIGHTS = "model.bin"
_PARTS = (WEIGHTS, "config.json", "vocabulary.json")
_ROOM = 1.3
"""A download and its converted copy, as a multiple of the download."""


class _Record(BaseModel):
    name: str
    sha256: str
    parts: tuple[PinnedFile, ...]


def is_pinned(name: str) -> bool:
    return name in speech.pinned()


def _pin(name: str) -> Pin:
    if not is_pinned(name):
        known = ", ".join(speech.pinned())
        raise ModelMissing(
            tr("There is no speech model called {name}. Choose from {known}.", name=name, known=known)
        )
    return Pin(**speech.pinned()[name])


def _folder(name: str) -> Path:
    return assets.models_folder() / "speech" / name


def _downloads(name: str) -> Path:
    return _folder(name) / "download"


def _read(folder: Path) -> ModelFile | None:
    """The model in a folder, if all of it is there. Hashes are left to `catalogue.verify`."""
    try:
        record = _Record.model_validate_json(files.read_bytes(folder / RECORD, files.MB))
        whole = tuple(part.name for part in record.parts) == _PARTS and all(
            (folder / part.name).stat().st_size == part.size for part in record.parts
        )
        known = record.sha256 == _pin(record.name).sha256
    except (BadInput, ModelMissing, OSError, ValidationError):
        return None
    return ModelFile(record.name, record.sha256, folder / WEIGHTS, record.parts) if whole and known else None


def find(name: str) -> ModelFile | None:
    return _read(_folder(name)) if is_pinned(name) else None


def needed_by(study: Study) -> bool:
    return any(map(study.design.speech.dictates, study.language_codes))


def of_study(study: Study, *, practice: bool = False) -> ModelFile | None:
    """The model that the study dictates with, if it does and that is here. Practice makes do with any."""
    names = [study.design.speech.model, *(speech.pinned() if practice else ())]
    return next(filter(None, map(find, names)), None) if needed_by(study) else None


def require(name: str) -> ModelFile:
    if model := find(_pin(name).name):
        return model
    raise ModelMissing(
        tr(
            "The speech model {name} isn’t on this computer. Get it on the Models page, or with "
            "`axle models get {name}`.",
            name=name,
        )
    )


def listing() -> list[Entry]:
    return [Entry(name, _pin(name), find(name), _downloaded(name)) for name in speech.pinned()]


def _downloaded(name: str) -> int:
    return sum(path.stat().st_size for path in _downloads(name).glob("*") if path.is_file())


def _make_room(folder: Path, name: str, needed: int) -> None:
    files.make_folder(folder)
    if shutil.disk_usage(folder).free < needed:
        raise DiskFull(
            tr("{name} needs {size}. Free some space, then try again.", name=name, size=size_in_words(needed))
        )


def get(name: str, progress: Progress = silent) -> ModelFile:
    """Download and convert a pinned model, unless an intact copy is installed."""
    pin, source = _pin(name), _downloads(name)
    if (model := find(name)) and _is_intact(model, progress):
        return model
    _make_room(source, name, round(pin.size * _ROOM) - _downloaded(name))
    for file in pin.files:
        transfer.download(pin, file, source, progress)
    progress(tr("Converting {name}", name=name), 0, 0)
    from axle_desktop.speech.convert import convert

    with files.writing(source), tempfile.TemporaryDirectory(dir=source) as made:
        convert(source, Path(made))
        parts = tuple(transfer.measure(Path(made, part), progress) for part in _PARTS)
        model = _install(ModelFile(name, pin.sha256, Path(made, WEIGHTS), parts), progress)
    shutil.rmtree(source, ignore_errors=True)
    return model


def _is_intact(model: ModelFile, progress: Progress) -> bool:
    try:
        catalogue.verify(model, progress)
    except BadInput:
        return False
    return True


def holds_one(path: Path) -> bool:
    """Whether this is a speech model's folder, or its weights."""
    return path.name == WEIGHTS or (path / WEIGHTS).is_file()


def add(path: Path, progress: Progress = silent) -> ModelFile:
    """Copy in a speech model from a stick, given its folder or its weights."""
    model = _read(path.parent if path.name == WEIGHTS else path)
    if model is None:
        raise BadInput(tr("{path} isn’t a whole speech model. Prepare the stick again.", path=path))
    _make_room(_folder(model.name), model.name, model.size)
    return _install(model, progress)


def _install(model: ModelFile, progress: Progress) -> ModelFile:
    folder = _folder(model.name)
    for part in model.parts:
        transfer.copy(model.path.with_name(part.name), folder / part.name, part.sha256, progress)
    record = _Record(name=model.name, sha256=model.sha256, parts=model.parts)
    files.write_text(folder / RECORD, record.model_dump_json(indent=1))
    return require(model.name)
