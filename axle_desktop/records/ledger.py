"""Ledgers: what researchers record about sessions, such as codes, exclusions and redactions."""

import json
from dataclasses import dataclass
from typing import Any

from axle_desktop.records.log import Lines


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
    def entries(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines]
