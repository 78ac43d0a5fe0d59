"""Reading and writing a study folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.study.items import read_items, write_items
from axle_desktop.study.schema import Study

FORMAT = 1
_FILES = {"design": "study.toml", "text": "text.toml", "interview": "interview.toml"}


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(files.read_text(path, 5 * files.MB))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path.name} isn't valid TOML: {error}.") from error


def _prompts(folder: Path) -> dict[str, str]:
    return {path.stem: files.read_text(path, files.MB).strip() for path in sorted(folder.glob("*.txt"))}


def load(folder: Path) -> Study:
    parts: dict[str, Any] = {part: _toml(folder / name) for part, name in _FILES.items()}
    if (found := parts["design"].pop("format", FORMAT)) != FORMAT:
        raise NewerFormat(folder.name, found, FORMAT)
    prompts = _prompts(assets.PROMPTS) | _prompts(folder / "prompts")
    try:
        return Study(**parts, items=read_items(folder / "items.csv"), prompts=prompts)
    except ValidationError as error:
        raise BadInput(f"{folder.name} isn't a valid study: {error}") from error


def save(study: Study, folder: Path) -> None:
    files.make_folder(folder)
    values = study.model_dump(mode="json")
    values["design"] = {"format": FORMAT, **values["design"]}
    for part, name in _FILES.items():
        files.write_text(folder / name, tomli_w.dumps(values[part], multiline_strings=True))
    write_items(folder / "items.csv", study.items)
    defaults = _prompts(assets.PROMPTS)
    for name, prompt in study.prompts.items():
        if prompt != defaults.get(name):
            files.make_folder(folder / "prompts")
            files.write_text(folder / "prompts" / f"{name}.txt", prompt)


@cache
def built_in() -> Study:
    return load(assets.CORPUS)
