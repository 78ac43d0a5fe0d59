"""A study frozen by the hash of what was read, not of its files' bytes."""

import hashlib
import json
from dataclasses import dataclass
from typing import Self

from axle_desktop.study.schema import Study


@dataclass(frozen=True)
class StudyVersion:
    document: str
    """The study as canonical JSON. It is stored and sent as it is, so a later schema changes no hash."""
    hash: str
    study: Study

    @classmethod
    def of(cls, study: Study) -> Self:
        value = study.model_dump(mode="json")
        return cls.parse(json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")))

    @classmethod
    def parse(cls, document: str) -> Self:
        return cls(
            document, hashlib.sha256(document.encode()).hexdigest(), Study.model_validate_json(document)
        )


def short(version_hash: str) -> str:
    """Enough of a hash for a person to compare."""
    return version_hash[:12]
