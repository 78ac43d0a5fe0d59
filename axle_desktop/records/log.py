"""Append-only lists, and how two copies of one are reconciled."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from axle_desktop.language import marked

Lines = tuple[str, ...]
"""A list of entries, each as canonical JSON."""

_LARGEST_COUNT = 2**53
_LONG_NUMBER = re.compile(r"[:,\[]-?\d{16}")


class Outcome(StrEnum):
    NEW = marked("new")
    LONGER = marked("longer")
    ALREADY_HAD = marked("already had")
    WITHDRAWN = marked("withdrawn")
    DIVERGING = marked("diverging")
    REFUSED = marked("refused")


def canonical(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False)


def digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _count(digits: str) -> int:
    if abs(count := int(digits)) > _LARGEST_COUNT:
        raise ValueError("a number is too large")
    return count


def require_countable(lines: Iterable[str]) -> None:
    """Raise ValueError for a whole number that no spreadsheet or statistics package could hold."""
    for line in lines:
        if _LONG_NUMBER.search(line):
            json.loads(line, parse_int=_count)


def longest_first(lines: Lines) -> tuple[int, ...]:
    return (-len(lines),)


def reconcile(
    held: Sequence[Lines], arriving: Lines, precedence: Callable[[Lines], tuple[int, ...]] = longest_first
) -> tuple[Outcome, list[Lines]]:
    """The copies to keep. A prefix gives way; the rest are put in order of precedence, then of hash."""
    if any(copy[: len(arriving)] == arriving for copy in held):
        return Outcome.ALREADY_HAD, list(held)
    others = [copy for copy in held if arriving[: len(copy)] != copy]
    outcome = Outcome.LONGER if len(others) < len(held) else Outcome.DIVERGING if held else Outcome.NEW
    if not others:
        return outcome, [arriving]
    return outcome, sorted([*others, arriving], key=lambda copy: (precedence(copy), digest(copy)))
