"""The studies that ship with axle, from which a researcher starts their own."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from axle_desktop import assets
from axle_desktop.errors import BadInput
from axle_desktop.study.defaults import default_interview, default_prompts
from axle_desktop.study.itemfiles.reading import read_items
from axle_desktop.study.media.source import in_folder
from axle_desktop.study.schema import Study

DEFAULT = "axle"
NAMES = {
    DEFAULT: "The AXLE paper’s study: ambiguous posts, with and without an interview first",
    "rumours": "How health volunteers judge forwarded messages: three arms, and a pool of items",
    "blank": "One arm, one question and one item, to build your own on",
}
"""What each is about. All of their text is model-written."""


def folder(name: str) -> Path:
    if name not in NAMES:
        raise BadInput(f"There is no template called {name}. Use one of {', '.join(NAMES)}.")
    return assets.TEMPLATES / name


def _toml(path: Path) -> dict[str, Any]:
    values = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {key: value for key, value in values.items() if key != "format"}


@cache
def study(name: str = DEFAULT) -> Study:
    path = folder(name)
    study = Study.model_validate(
        {
            "design": _toml(path / "study.toml"),
            "text": _toml(path / "text.toml"),
            "interview": default_interview(),
            "items": read_items(path / "items.csv").items,
            "languages": [_toml(each) | {"id": each.stem} for each in path.glob("languages/*.toml")],
            "prompts": default_prompts(),
        }
    )
    return study.with_media(*in_folder(path, study.media_names))
