"""The models' findings in a vault's passages, read once and then kept in the vault."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from axle_desktop.records.log import digest
from axle_desktop.release.marking import weights
from axle_desktop.release.marking.marks import Mark
from axle_desktop.vault.vault import Vault

_FOUND = TypeAdapter(dict[str, list[Mark]])
"""By the hash of each of a session's texts."""


class Findings:
    """One thread may `read` while another asks what has been found."""

    def __init__(self, vault: Vault) -> None:
        self._vault, self._stored = vault, vault.readings.all(weights.edition())
        self._parsed: dict[str, dict[str, list[Mark]]] = {}

    def _of_session(self, session: str) -> dict[str, list[Mark]]:
        if session not in self._parsed:
            found = {}
            with suppress(KeyError, ValidationError):
                found = _FOUND.validate_json(self._stored[session])
            self._parsed.setdefault(session, found)
        return self._parsed[session]

    def of(self, session: str, text: str) -> list[Mark] | None:
        """What the models found in a text, or `None` if they haven't read it."""
        return self._of_session(session).get(digest([text])[:16])

    def read(self, session: str, texts: Iterable[str]) -> None:
        """Have the models read those of a session's texts that they haven't."""
        from axle_desktop.release.marking import reading  # It brings NumPy.

        found = self._of_session(session)
        before = len(found)
        for text in texts:
            if self.of(session, text) is None:
                found[digest([text])[:16]] = reading.read(text)
        if len(found) > before:
            self._vault.readings.put(session, weights.edition(), _FOUND.dump_json(found).decode())
