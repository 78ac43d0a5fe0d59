"""A recording's file: Ogg Opus, encrypted piece by piece as it is spoken, so that a kill loses only its end.

After the header, each piece is its length in four bytes, and then AES-256-GCM with its number as the nonce.
"""

import io
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from axle_desktop.signatures import RECORDING_HEADER
from axle_desktop.speech.sound import RATE

_COMPRESSION = 0.93
"""About 24 kbit/s, or 11 MB an hour."""


class Tape:
    """Raises OSError."""

    def __init__(self, path: Path, key: str) -> None:
        import soundfile

        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600, exist_ok=False)
        path.write_bytes(RECORDING_HEADER)
        self._path, self._cipher, self._pieces = path, AESGCM(bytes.fromhex(key)), count()
        self._encoded, self._stored = io.BytesIO(), 0
        self._encoder = soundfile.SoundFile(
            self._encoded, "w", RATE, 1, "OPUS", format="OGG", compression_level=_COMPRESSION
        )

    def add(self, sound: bytes) -> None:
        """The encoder gives out about a second at a time."""
        self._encoder.buffer_write(sound, "int16")
        self._store()

    def close(self) -> None:
        self._encoder.close()
        self._store()

    def _store(self) -> None:
        if new := self._encoded.getvalue()[self._stored :]:
            self._stored += len(new)
            piece = self._cipher.encrypt(next(self._pieces).to_bytes(12), new, None)
            with self._path.open("rb+") as file:  # Never "a", which would bring back one that was erased.
                file.seek(0, os.SEEK_END)
                file.write(len(piece).to_bytes(4) + piece)
                file.flush()
                os.fsync(file.fileno())


def _pieces(content: bytes, key: str) -> Iterator[bytes]:
    cipher, file = AESGCM(bytes.fromhex(key)), io.BytesIO(content[len(RECORDING_HEADER) :])
    with suppress(InvalidTag):
        for number in count():
            yield cipher.decrypt(number.to_bytes(12), file.read(int.from_bytes(file.read(4))), None)


def sound_of(content: bytes, key: str) -> bytes:
    """All that can be heard in a file, up to where it was cut short or damaged."""
    import soundfile

    blocks = []
    ogg = io.BytesIO(b"".join(_pieces(content, key)))
    with suppress(soundfile.SoundFileError), soundfile.SoundFile(ogg) as file:
        while block := bytes(file.buffer_read(RATE, "int16")):
            blocks.append(block)
    return b"".join(blocks)
