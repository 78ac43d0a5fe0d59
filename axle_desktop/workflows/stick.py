"""Sticks that set up a laptop."""

import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Found:
    kit: Path | None
    model: Path | None


def beside_app() -> Found:
    folder = Path(sys.executable).parent.parent
    return Found(next(folder.glob("*.axlekit"), None), next(folder.glob("*/*.gguf"), None))
