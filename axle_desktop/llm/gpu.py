"""A GPU, as llama.cpp reports it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Device:
    name: str
    description: str
    free: int
    """Bytes of free memory."""
    integrated: bool = False
