"""A folder of participants' recordings: a folder for each session, and an encrypted file for each take.

The keys are in the sessions' events. The sound stays out of the vault's own file, so that opening, scrubbing
and backing that up cost the same however many hours there are.
"""

import hashlib
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.records.events import Recording
from axle_desktop.signatures import Signature
from axle_desktop.vault import places

LARGEST = 16 * files.MB
"""Of one recording. The longest take is about 2 MB."""
_NAME = re.compile("[0-9a-f]{32}")

Name = tuple[str, str]
"""A session's id, and a recording's name."""


def _named(folder: Path) -> list[Path]:
    return [each for each in places.listing(folder) if _NAME.fullmatch(each.name)]


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def path(self, session: str, name: str) -> Path:
        return self.folder / session / name

    def sessions(self) -> set[str]:
        return {each.name for each in _named(self.folder)}

    def sizes(self) -> dict[Name, int]:
        found = {}
        for path in (each for session in _named(self.folder) for each in _named(session)):
            with suppress(OSError):
                found[path.parent.name, path.name] = path.stat().st_size
        return found

    def read(self, session: str, name: str) -> bytes | None:
        with suppress(BadInput):
            return files.read_bytes(self.path(session, name), LARGEST)
        return None

    def whole(self, session: str, recording: Recording) -> bytes | None:
        """Its file, unless that is missing or isn't as it was submitted."""
        content = self.read(session, recording.name)
        return content if content and recording.sha256 in ("", hashlib.sha256(content).hexdigest()) else None

    def put(self, session: str, name: str, content: bytes) -> None:
        files.make_folder(self.folder / session)
        files.write_bytes(self.path(session, name), content, private=True, over=Signature.RECORDING)

    def lacking(self, source: "Shelf", withdrawn: Collection[str]) -> list[Name]:
        """What `source` has and this hasn't, or has only the start of."""
        theirs = source.sizes()
        held = self.sizes() if theirs else {}
        return [
            name for name, size in theirs.items() if size > held.get(name, 0) and name[0] not in withdrawn
        ]

    def take_from(self, source: "Shelf", withdrawn: Collection[str]) -> None:
        """Copy what is lacking, one file at a time."""
        for name in self.lacking(source, withdrawn):
            if content := source.read(*name):
                self.put(*name, content)

    def discard(self, session: str, name: str) -> None:
        files.remove(self.path(session, name))

    def erase(self, withdrawn: Collection[str]) -> None:
        for session in self.sessions().intersection(withdrawn):
            files.remove(self.folder / session)
