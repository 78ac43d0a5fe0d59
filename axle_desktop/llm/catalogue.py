"""The models on this laptop. Each has a folder with its GGUF files and a `model.json` of their hashes."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import AxleError, BadInput, DiskFull
from axle_desktop.language import tr
from axle_desktop.llm import chat, convert, runtime, transfer
from axle_desktop.llm.manifest import Pin, PinnedFile, joint_hash, pins
from axle_desktop.progress import Progress, silent

RECORD = "model.json"
_SPLIT = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)


class ModelMissing(AxleError):
    """A model that isn't on this laptop."""


class _Record(BaseModel):
    name: str
    sha256: str
    parts: tuple[PinnedFile, ...] = Field(min_length=1)


@dataclass(frozen=True)
class ModelFile:
    name: str
    sha256: str
    """The hash by which a study names the model. It is the same on every laptop."""
    path: Path
    """The GGUF, or its first part."""
    parts: tuple[PinnedFile, ...]
    """All of the model's files. They are in the same folder as `path`."""

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)


@dataclass(frozen=True)
class Entry:
    """A model that is on offer, installed, or both."""

    name: str
    pin: Pin | None
    installed: ModelFile | None
    downloaded: int = 0
    """How many bytes of an unfinished download are on the disk."""

    @property
    def size(self) -> int:
        return self.installed.size if self.installed else self.pin.size if self.pin else 0

    @property
    def sha256(self) -> str:
        return self.pin.sha256 if self.pin else self.installed.sha256 if self.installed else ""

    @property
    def note(self) -> str:
        return f"{self.pin.licence}. {tr(self.pin.note)}" if self.pin else tr("Added from a file.")

    @property
    def state(self) -> str:
        return (
            tr("installed")
            if self.installed
            else tr("partly downloaded")
            if self.downloaded
            else tr("not installed")
        )


def size_in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def listing() -> list[Entry]:
    """The pinned models, the default first, and then those that were added."""
    here = {model.name: model for model in _installed()}
    offered = [Entry(name, pin, here.pop(name, None), _downloaded(pin)) for name, pin in pins().items()]
    return offered + [Entry(name, None, model) for name, model in here.items()]


def find(sha256: str) -> ModelFile | None:
    """The installed model with this identity. Sizes are checked here, and hashes by `verify`."""
    return next((model for model in _installed() if model.sha256 == sha256), None)


def identity(name: str) -> str:
    """The hash that a study records for a model. A pinned one needn't be installed."""
    return _entry(name).sha256


def resolve(name_or_path: str | Path, progress: Progress = silent) -> ModelFile:
    """An installed model by name, or a GGUF by path, which is not copied."""
    path = Path(name_or_path)
    if path.suffix.lower() == ".gguf" or len(path.parts) > 1:
        return _inspect(path, progress)
    entry = _entry(str(name_or_path))
    if entry.installed is None:
        raise ModelMissing(
            tr(
                "The model {name} isn't on this computer. Get it on the Models page, or with `axle models"
                " get {name}` or `axle models add FILE`.",
                name=entry.name,
            )
        )
    return entry.installed


def verify(model: ModelFile, progress: Progress = silent) -> None:
    for part in model.parts:
        if transfer.measure(model.path.with_name(part.name), progress) != part:
            raise BadInput(
                tr(
                    "The model file {name} is damaged. Download or add {other_name} again.",
                    name=part.name,
                    other_name=model.name,
                )
            )


def get(name: str, progress: Progress = silent) -> ModelFile:
    """Download a pinned model, unless an intact copy is installed."""
    entry = _entry(name)
    if entry.installed:
        try:
            verify(entry.installed, progress)
            return entry.installed
        except BadInput:
            if entry.pin is None:
                raise
    pin = entry.pin
    assert pin is not None
    folder = _make_room(pin.name, int(pin.size * (1 + pin.converted * convert.ROOM)) - entry.downloaded)
    for file in pin.files:
        transfer.download(pin, file, folder, progress)
    if not pin.converted:
        return _register(folder, _Record(name=pin.name, sha256=pin.sha256, parts=pin.files))
    target = folder / f"{pin.name}-q4_k_m.gguf"
    runtime.wait(progress)
    convert.convert(folder, target, pin.sha256, progress)
    record = _Record(name=pin.name, sha256=pin.sha256, parts=(transfer.measure(target, progress),))
    for file in pin.files:
        (folder / file.name).unlink()
    return _register(folder, record)


def add(path: Path, progress: Progress = silent) -> ModelFile:
    """Copy in a GGUF, given itself, any of its parts, or the folder that holds it."""
    model = _inspect(path, progress)
    folder = _make_room(model.name, model.size)
    for part in model.parts:
        transfer.copy(model.path.with_name(part.name), folder / part.name, part.sha256, progress)
    return _register(folder, _Record(name=model.name, sha256=model.sha256, parts=model.parts))


def _entry(name: str) -> Entry:
    entries = listing()
    for entry in entries:
        if entry.name.casefold() == name.strip().casefold():
            return entry
    known = ", ".join(entry.name for entry in entries)
    raise ModelMissing(
        tr(
            "There is no model called {name}. Choose one of {known}, or add a GGUF file.",
            name=name,
            known=known,
        )
    )


def _read(folder: Path) -> ModelFile | None:
    try:
        record = _Record.model_validate_json(files.read_bytes(folder / RECORD, files.MB))
    except (BadInput, ValidationError):
        return None
    return ModelFile(record.name, record.sha256, folder / record.parts[0].name, record.parts)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _installed() -> list[ModelFile]:
    models = (_read(record.parent) for record in sorted(assets.models_folder().glob(f"*/{RECORD}")))
    return [
        model
        for model in models
        if model and all(_size(model.path.with_name(part.name)) == part.size for part in model.parts)
    ]


def _downloaded(pin: Pin) -> int:
    folder = assets.models_folder() / pin.name
    return sum(_size(folder / f"{file.name}{ending}") for file in pin.files for ending in ("", ".part"))


def _make_room(name: str, needed: int) -> Path:
    folder = assets.models_folder() / name
    files.make_folder(folder)
    if shutil.disk_usage(folder).free < needed:
        raise DiskFull(
            tr(
                "{name} needs {needed} in {parent}. Free some space, then try again.",
                name=name,
                needed=size_in_words(needed),
                parent=folder.parent,
            )
        )
    return folder


def _register(folder: Path, record: _Record) -> ModelFile:
    files.write_text(folder / RECORD, record.model_dump_json(indent=1))
    return ModelFile(record.name, record.sha256, folder / record.parts[0].name, record.parts)


def _parts(path: Path) -> list[Path]:
    if path.is_dir():
        # macOS leaves a hidden twin of every file on a stick.
        found = [file for file in path.glob("*.[gG][gG][uU][fF]") if not file.name.startswith(".")]
        models = {_SPLIT.sub("", file.name): file for file in found}
        if len(models) != 1:
            count = tr("several models") if models else tr("no GGUF file")
            raise BadInput(
                tr("{path} holds {count}. Choose the model's .gguf file itself.", path=path, count=count)
            )
        [path] = models.values()
    split = _SPLIT.search(path.name)
    parts = [path]
    if split and path.exists():
        numbers = range(1, max(int(split[2]), 1) + 1)
        parts = [path.with_name(_SPLIT.sub(f"-{n:05}-of-{split[2]}", path.name)) for n in numbers]
    for part in parts:
        if not part.is_file():
            remedy = (
                tr("Put every part of the model in one folder")
                if split
                else tr("Check the name and the drive")
            )
            raise BadInput(tr("{part} isn't there. {remedy}.", part=part, remedy=remedy))
    return parts


def _inspect(path: Path, progress: Progress) -> ModelFile:
    import gguf

    paths = _parts(path)
    progress(tr("Reading {name}", name=paths[0].name), 0, 0)
    try:
        first, *_ = (gguf.GGUFReader(part) for part in paths)
    except Exception as error:  # The reader raises whatever a malformed file leads it to.
        raise BadInput(
            tr("{name} isn't a whole GGUF model file. Copy or download it again.", name=paths[0].name)
        ) from error
    split = first.fields.get(gguf.Keys.Split.LLM_KV_SPLIT_COUNT)
    if split and (count := split.contents()) > len(paths):
        raise BadInput(
            tr(
                "{name} is one of a model's {count} parts, and has been renamed. Put every part in one "
                "folder, with names that end like {ending}.",
                name=paths[0].name,
                count=count,
                ending=f"-00001-of-{count:05}.gguf",
            )
        )
    if "tokenizer.chat_template" not in first.fields:
        raise BadInput(tr("{name} has no chat template. Use a chat or instruct model.", name=paths[0].name))
    try:
        chat.Template(str(first.fields["tokenizer.chat_template"].contents()))
    except chat.Unusable as fault:
        raise BadInput(tr("{name} can't be used. {fault}", name=paths[0].name, fault=fault)) from fault
    parts = tuple(transfer.measure(part, progress) for part in paths)
    recorded = _read(paths[0].parent)
    if recorded and recorded.path == paths[0] and recorded.parts != parts:
        raise BadInput(
            tr("{name} was damaged on its way here. Copy it to the stick again.", name=paths[0].name)
        )
    source = first.fields.get(convert.SOURCE_KEY)
    sha256 = str(source.contents()) if source else joint_hash(parts)
    return ModelFile(_name(paths[0], sha256), sha256, paths[0], parts)


def _name(path: Path, sha256: str) -> str:
    """The name to install a GGUF under: a known model's own, or else a free one made from the file's."""
    known = {model.sha256: model.name for model in _installed()}
    known |= {pin.sha256: name for name, pin in pins().items()}
    if sha256 in known:
        return known[sha256]
    name = re.sub(r"[^\w.-]+", "-", Path(_SPLIT.sub("", path.name)).stem.lower()).strip(".-") or "model"
    return f"{name}-{sha256[:8]}" if name in {*known.values(), "none"} else name
