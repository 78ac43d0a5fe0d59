"""The interview settings and prompts that a study has until it changes them."""

import tomllib
from functools import cache
from pathlib import Path

from axle_desktop import assets
from axle_desktop.study.interview import Interview

INTERVIEW = assets.STUDY_DEFAULTS / "interview.toml"


def prompt_files(folder: Path) -> list[Path]:
    # macOS leaves a hidden twin of every file on a stick.
    return sorted(path for path in folder.glob("*.txt") if not path.name.startswith("."))


@cache
def default_interview() -> Interview:
    return Interview.model_validate(tomllib.loads(INTERVIEW.read_text(encoding="utf-8")))


def read_prompts(folder: Path) -> dict[str, str]:
    """The prompts in a folder that ships with axle, by name."""
    return {path.stem: path.read_text(encoding="utf-8").strip() for path in prompt_files(folder)}


@cache
def default_prompts() -> dict[str, str]:
    return read_prompts(assets.PROMPTS)
