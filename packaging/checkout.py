"""What the packaging scripts share. They run before anything is installed, so on the standard library."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
PINS = PACKAGING / "requirements.txt"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "axle"


class Failed(SystemExit):
    """Ends the script with a message that names the remedy."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def call(*command: str | Path, remedy: str, env: Mapping[str, str] | None = None) -> None:
    if subprocess.run(command, env={**os.environ, **(env or {})}).returncode:
        raise Failed(remedy)


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def make_environment(folder: Path) -> Path:
    """A virtual environment with pip. Returns its Python."""
    python = python_of(folder)
    if not (python.exists() and any(python.parent.glob("pip*"))):
        remedy = f"{folder} couldn't be made. On Debian or Ubuntu, run: sudo apt install python3-venv"
        call(sys.executable, "-m", "venv", folder, remedy=remedy)
    return python


def install(python: Path, *arguments: str | Path) -> None:
    """Install with pip, at the pinned versions."""
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint")
    remedy = "pip couldn't install axle's libraries, for the reason above. This step needs a network."
    call(python, *pip, PINS, *arguments, remedy=remedy)
