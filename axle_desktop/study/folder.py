"""Reading and writing a study folder."""

import tempfile
from contextlib import suppress
from pathlib import Path

import tomli_w
from pydantic import ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput
from axle_desktop.study import staging
from axle_desktop.study.items import item_file, read_items
from axle_desktop.study.problems import errors, tally
from axle_desktop.study.reading import (
    FILES,
    FORMAT,
    Check,
    Reading,
    built_in,
    item_files,
    prompt_files,
    read_folder,
)
from axle_desktop.study.schema import Study
from axle_desktop.study.toml_file import read_toml

__all__ = ["built_in", "create", "holds_study", "load", "read", "save"]

CODEBOOK = "codebook.toml"


def holds_study(folder: Path) -> bool:
    staging.finish(folder)
    return any((folder / name).exists() for name in FILES.values())


def read(folder: Path, further: Check | None = None) -> Reading:
    """Whatever can be read, with every problem."""
    if not holds_study(folder):
        raise BadInput(f"{folder} isn't a study folder. Choose one, or make one with `axle study init`.")
    return read_folder(folder, further)


def load(folder: Path) -> Study:
    """A study that is fit to run."""
    reading = read(folder)
    faults = errors(reading.problems)
    if faults or reading.study is None:
        raise BadInput(f"The study has {tally(faults)}; `axle study check {folder}` lists all. {faults[0]}")
    return reading.study


def create(folder: Path, study: Study) -> None:
    """Start a study folder, with the built-in codebook. Nothing is written over."""
    if holds_study(folder) or item_files(folder) or prompt_files(folder / "prompts"):
        raise BadInput(f"{folder} already holds a study's files. Choose a new or empty folder.")
    contents = _changes(study, folder)
    if (assets.CORPUS / CODEBOOK).exists() and not (folder / CODEBOOK).exists():
        contents[CODEBOOK] = files.read_bytes(assets.CORPUS / CODEBOOK, files.MB)
    staging.change(folder, contents)


def save(study: Study, folder: Path) -> None:
    """Make the folder read as `study`. A file that already does stays as it is, comments and all."""
    staging.finish(folder)
    staging.change(folder, _changes(study, folder))


def _changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    contents = _item_changes(study, folder) | _prompt_changes(study, folder)
    for part, name in FILES.items():
        own = getattr(study, part)
        held = read_toml(folder / name, study.design.language).values or {}
        held.pop("format", None)
        with suppress(ValidationError):
            if held and own.model_validate(held) == own:
                continue
        if own == getattr(built_in(), part):
            contents[name] = files.read_bytes(assets.CORPUS / name, files.MB)
        else:
            values = ({"format": FORMAT} if part == "design" else {}) | own.model_dump(mode="json")
            contents[name] = tomli_w.dumps(values, multiline_strings=True).encode()
    return contents


def _item_changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    def trouble(path: Path) -> str:
        found = read_items(path, [scenario.id for scenario in study.design.scenarios], study.design.language)
        if faults := errors(found.problems):
            return str(faults[0])
        return "" if tuple(found.items) == study.items else "Each must name its scenario by its exact id."

    held = item_files(folder)
    if len(held) == 1 and not trouble(held[0]):
        return {}
    name, data = item_file(study.items, workbook=any(path.suffix.lower() == ".xlsx" for path in held))
    with tempfile.TemporaryDirectory() as trial:
        files.write_bytes(Path(trial, name), data)
        if cause := trouble(Path(trial, name)):
            raise BadInput(f"The items can't be saved as they are. {cause}")
    name = next((path.name for path in held if path.name.lower() == name), name)
    return {path.name: None for path in held} | {name: data}


def _prompt_changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    held = {path.stem: files.read_bytes(path, files.MB) for path in prompt_files(folder / "prompts")}
    wanted = {
        name: text.encode() for name, text in study.prompts.items() if text != built_in().prompts.get(name)
    }
    for name in wanted:
        if not name or name.startswith(".") or set(name) & set("/\\:"):
            raise BadInput(f"A prompt can't be called {name}. Rename it.")
    return {
        f"prompts/{name}.txt": wanted.get(name)
        for name in sorted({*held, *wanted})
        if held.get(name) != wanted.get(name)
    }
