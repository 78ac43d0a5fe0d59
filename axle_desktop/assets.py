"""Where things are: the data that ships with axle, and this user's own folder."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
PROMPTS = _ROOT / "prompts"
RESOURCES = _ROOT / "resources"
STUDY_DEFAULTS = RESOURCES / "study"
MODEL_MANIFEST = _ROOT / "models" / "manifest.toml"


def home() -> Path:
    """The folder for this user's vaults and preferences: `AXLE_HOME`, or the system's usual place."""
    return Path(os.environ.get("AXLE_HOME") or platformdirs.user_data_dir("axle", appauthor=False))


def models_folder() -> Path:
    """The folder that holds model weights: `AXLE_MODELS`, or one inside `home()`."""
    return Path(os.environ.get("AXLE_MODELS") or home() / "models")
