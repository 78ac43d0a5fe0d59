"""A GPU, as llama.cpp reports it."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Device:
    name: str
    description: str
    free: int
    """Bytes of free memory."""
    integrated: bool = False


def forget_missing_toolkits() -> None:
    """On Windows the binding can't be imported while a variable names a toolkit that was uninstalled."""
    for name in {"CUDA_PATH", "HIP_PATH"} & os.environ.keys():
        if not all(Path(os.environ[name], part).is_dir() for part in ("bin", "lib")):
            del os.environ[name]
