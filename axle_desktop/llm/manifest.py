"""The pinned models of `models/manifest.toml`."""

import hashlib
import tomllib
from collections.abc import Sequence
from functools import cache

from pydantic import BaseModel, ConfigDict, Field

from axle_desktop import assets


class PinnedFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str = Field(pattern=r"^[^/\\]+$")
    size: int
    sha256: str


class Pin(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    title: str
    note: str
    licence: str
    repository: str
    revision: str
    files: tuple[PinnedFile, ...]

    @property
    def converted(self) -> bool:
        return not self.files[0].name.endswith(".gguf")

    @property
    def sha256(self) -> str:
        """The model's hash. A converted model has its source's, since conversion may differ between CPUs."""
        return joint_hash([file for file in self.files if file.name.endswith((".gguf", ".safetensors"))])

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def joint_hash(parts: Sequence[PinnedFile]) -> str:
    """One identity for a GGUF: its hash, or if it is split, the hash of its parts' hashes in order."""
    if len(parts) == 1:
        return parts[0].sha256
    return hashlib.sha256("".join(part.sha256 for part in parts).encode()).hexdigest()


@cache
def pins() -> dict[str, Pin]:
    """The pinned models by name, the default first."""
    entries = tomllib.loads(assets.MODEL_MANIFEST.read_text(encoding="utf-8"))["models"]
    return {entry["name"]: Pin(**entry) for entry in entries}
