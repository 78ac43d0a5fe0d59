"""Reading and writing a study folder."""

import tempfile
from contextlib import suppress
from pathlib import Path

import tomli_w
from pydantic import ValidationError

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.study import defaults, staging, templates
from axle_desktop.study.defaults import default_prompts, prompt_files
from axle_desktop.study.itemfiles import writing
from axle_desktop.study.itemfiles.reading import read_items
from axle_desktop.study.languages.language import FOLDER
from axle_desktop.study.media import source
from axle_desktop.study.problems import errors, tally
from axle_desktop.study.reading import (
    FILES,
    Check,
    Reading,
    item_files,
    language_files,
    read_folder,
    read_languages,
)
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Part
from axle_desktop.study.toml_file import read_toml
from axle_desktop.study.versions import FORMAT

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


def create(folder: Path, study: Study, template: str = templates.DEFAULT) -> None:
    """Start a study folder, with the template's codebook. Nothing is written over."""
    if holds_study(folder) or item_files(folder) or prompt_files(folder / "prompts"):
        raise BadInput(f"{folder} already holds a study's files. Choose a new or empty folder.")
    contents, codebook = _changes(study, folder), templates.folder(template) / CODEBOOK
    if codebook.exists() and not (folder / CODEBOOK).exists():
        contents[CODEBOOK] = files.read_bytes(codebook, files.MB)
    staging.change(folder, contents)


def save(study: Study, folder: Path, *, as_csv: bool = False) -> None:
    """Make the folder read as `study`. A file that already does stays as it is, comments and all.

    So a folder in format 1 is rewritten in today's format only when its study has been edited. Unless
    `as_csv`, items that Excel would change in a CSV file are saved as a workbook.
    """
    held = read_folder(folder).study if holds_study(folder) else None
    other_kind = as_csv and [path.name.lower() for path in item_files(folder)] != ["items.csv"]
    if held is None or not held.same_as(study) or other_kind:
        staging.change(folder, _changes(study, folder, as_csv))


def _changes(study: Study, folder: Path, as_csv: bool = False) -> dict[str, bytes | None]:
    contents = (
        _item_changes(study, folder, as_csv) | _prompt_changes(study, folder) | _media_changes(study, folder)
    )
    contents |= _language_changes(study, folder)
    for part, name in FILES.items():
        own = getattr(study, part)
        held = read_toml(folder / name, study.design.language).values or {}
        held.pop("format", None)
        with suppress(ValidationError):
            if held and own.model_validate(held) == own:
                continue
        contents[name] = _toml(part, own)
    return contents


def _toml(part: str, own: Part) -> bytes:
    """A part that is still as it shipped is written as it shipped, with its comments."""
    shipped = {defaults.INTERVIEW: defaults.default_interview()} | {
        templates.folder(name) / FILES["design"]: templates.study(name).design for name in templates.NAMES
    }
    if path := next((path for path, each in shipped.items() if each == own), None):
        return files.read_bytes(path, files.MB)
    values = own.model_dump(mode="json", exclude_defaults=part == "design")
    return tomli_w.dumps(
        ({"format": FORMAT} if part == "design" else {}) | values, multiline_strings=True
    ).encode()


def _item_changes(study: Study, folder: Path, as_csv: bool) -> dict[str, bytes | None]:
    def trouble(path: Path) -> str:
        found = read_items(path, [scenario.id for scenario in study.design.scenarios], study.design.language)
        if faults := errors(found.problems):
            return str(faults[0])
        return "" if tuple(found.items) == study.items else "Each must name its scenario by its exact id."

    held = item_files(folder)
    if not study.items:
        return {path.name: None for path in held}
    if len(held) == 1 and (not as_csv or held[0].suffix.lower() == ".csv") and not trouble(held[0]):
        return {}
    workbook = any(path.suffix.lower() == ".xlsx" for path in held) or writing.excel_would_change(study.items)
    name, write = (
        ("items.xlsx", writing.to_xlsx) if workbook and not as_csv else ("items.csv", writing.to_csv)
    )
    data = write(study.items)
    with tempfile.TemporaryDirectory() as trial:
        files.write_bytes(Path(trial, name), data)
        if cause := trouble(Path(trial, name)):
            raise BadInput(f"The items can't be saved as they are. {cause}")
    name = next((path.name for path in held if path.name.lower() == name), name)
    return {path.name: None for path in held} | {name: data}


def _language_changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    held = read_languages(folder)[0]
    contents: dict[str, bytes | None] = {path.stem: None for path in language_files(folder)}
    for own in study.languages:
        values = own.model_dump(mode="json", exclude={"id"})
        contents[own.id] = tomli_w.dumps(values, multiline_strings=True).encode()
        if own in held:
            del contents[own.id]
    return {f"{FOLDER}/{code}.toml": data for code, data in contents.items()}


def _media_changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    """A file that no item uses any more is left where it is."""
    held = source.paths(folder, study.media)
    contents: dict[str, bytes | None] = {}
    for name, wanted in study.media.items():
        if (name not in held or files.sha256(held[name]) != wanted) and (data := study.medium(name)):
            contents[held[name].relative_to(folder).as_posix() if name in held else source.relative(name)] = (
                data
            )
    return contents


def _prompt_changes(study: Study, folder: Path) -> dict[str, bytes | None]:
    held = {path.stem: files.read_bytes(path, files.MB) for path in prompt_files(folder / "prompts")}
    wanted = {
        name: text.encode() for name, text in study.prompts.items() if text != default_prompts().get(name)
    }
    for name in wanted:
        if not name or name.startswith(".") or set(name) & set("/\\:"):
            raise BadInput(f"A prompt can't be called {name}. Rename it.")
    return {
        f"prompts/{name}.txt": wanted.get(name)
        for name in sorted({*held, *wanted})
        if held.get(name) != wanted.get(name)
    }
