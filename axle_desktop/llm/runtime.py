"""Whether llama.cpp is there yet. From source, `packaging/run.py` compiles it while the window is open."""

import sys
import time
from pathlib import Path

from axle_desktop.language import tr
from axle_desktop.progress import Progress

STATUS = Path(sys.prefix, "axle-runtime.txt")
"""Holds the percentage that is built, or why the build failed. It is deleted once llama.cpp is installed."""


def _status() -> str | None:
    try:
        return STATUS.read_text(encoding="utf-8") or "0"
    except FileNotFoundError:
        return None


def percent_built() -> int | None:
    """None unless a build is under way."""
    return int(status) if (status := _status()) and status.isdecimal() else None


def obstacle() -> str:
    """Why no model can run yet. Empty if one can."""
    if percent_built() is not None:
        return tr("The program that runs models is still being built. Everything else works meanwhile.")
    if reason := _status():
        return tr(
            "The program that runs models couldn't be built. Everything else works. {reason}", reason=reason
        )
    return ""


def wait(progress: Progress) -> None:
    """Raises `ModelFailed` if the build has failed."""
    from axle_desktop.llm.model import ModelFailed  # The first window uses this module, and needs no model.

    while (percent := percent_built()) is not None:
        progress(obstacle(), percent, 100)
        time.sleep(0.2)
    if failure := obstacle():
        raise ModelFailed(failure)
