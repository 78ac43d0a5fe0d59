"""Append-only lists, and how two copies of one are reconciled."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from enum import StrEnum

Lines = tuple[str, ...]
"""A list of entries, each as canonical JSON."""


class Outcome(StrEnum):
    NEW = "new"
    LONGER = "longer"
    ALREADY_HAD = "already had"
    WITHDRAWN = "withdrawn"
    DIVERGING = "diverging"
    REFUSED = "refused"


def canonical(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False)


def digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def reconcile(held: Sequence[Lines], arriving: Lines) -> tuple[Outcome, list[Lines]]:
    """The copies to keep. A prefix gives way; of the rest the longer comes first, then the lower hash."""
    if any(copy[: len(arriving)] == arriving for copy in held):
        return Outcome.ALREADY_HAD, list(held)
    others = [copy for copy in held if arriving[: len(copy)] != copy]
    outcome = Outcome.LONGER if len(others) < len(held) else Outcome.DIVERGING if held else Outcome.NEW
    if not others:
        return outcome, [arriving]
    return outcome, sorted([*others, arriving], key=lambda copy: (-len(copy), digest(copy)))
