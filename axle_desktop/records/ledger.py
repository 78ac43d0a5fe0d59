"""Ledgers: what researchers record about sessions, such as codes, exclusions and redactions."""

import json
from dataclasses import dataclass
from typing import Any

from axle_desktop.records.log import Lines, canonical, digest

LedgerName = tuple[str, str, str]
"""A topic, an author and a session."""


@dataclass(frozen=True)
class Ledger:
    """One author's append-only entries on one topic, about one session (or `""`, for the whole study).

    Being cut by session lets a withdrawal erase a person's part and leave every other list whole.
    """

    topic: str
    author: str
    session: str
    lines: Lines

    @property
    def name(self) -> LedgerName:
        return self.topic, self.author, self.session

    @property
    def digest(self) -> str:
        return digest([canonical(self.name), *self.lines])

    @property
    def entries(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines]
