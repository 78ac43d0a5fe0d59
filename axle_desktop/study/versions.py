"""A study frozen by the hash of what was read, not of its files' bytes."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Self

from axle_desktop.errors import NewerFormat
from axle_desktop.study import format1
from axle_desktop.study.media.source import Source
from axle_desktop.study.schema import Study

FORMAT = 2


@dataclass(frozen=True)
class StudyVersion:
    document: str
    """The study as canonical JSON. It is stored and sent as it is, so a later schema changes no hash."""
    hash: str
    study: Study
    format: int

    @classmethod
    def of(cls, study: Study) -> Self:
        """A study that was read from format 1, and is unchanged but for its model, stays in that format."""
        values = format1.unchanged(study)
        if values is None:
            values = {"format": FORMAT, **study.model_dump(mode="json", exclude_defaults=True)}
        document = json.dumps(values, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        return cls.parse(document).with_source(study.source)

    def with_source(self, source: Source) -> Self:
        """The same version, which finds its pictures and sounds there."""
        return replace(self, study=self.study.with_source(source)) if self.study.media else self

    @classmethod
    def parse(cls, document: str) -> Self:
        """Raises ValueError if the document is no study."""
        values = json.loads(document)
        found = values.pop("format", 1) if isinstance(values, dict) else 1
        if isinstance(found, int) and found > FORMAT:
            raise NewerFormat("This study", found, FORMAT)
        study = format1.upgrade(values).study if found == 1 else Study.model_validate(values)
        return cls(
            document, hashlib.sha256(document.encode()).hexdigest(), study, 1 if found == 1 else FORMAT
        )


def short(version_hash: str) -> str:
    """Enough of a hash for a person to compare."""
    return version_hash[:12]
