"""The laptop's microphone. What it hears is held in memory only."""

from array import array
from collections import deque
from collections.abc import Generator
from math import log10
from typing import Any

from axle_desktop.errors import AxleError
from axle_desktop.language import tr
from axle_desktop.speech.sound import RATE, SECOND
from axle_desktop.speech.speaker import real_backends

_BUFFER_MS = 50
_METER_DECIBELS = 50
_FAINTEST = 2
"""Of 32,768. Any live microphone's own hiss is louder; a muted or refused one gives zeros."""


class NoMicrophone(AxleError):
    def __init__(self) -> None:
        super().__init__(
            tr("No microphone was found. Plug one in, and allow axle to use it in the system’s settings.")
        )


class Microphone:
    """It records from when it is made until it is closed. Raises NoMicrophone."""

    def __init__(self) -> None:
        import miniaudio

        self._blocks: deque[bytes] = deque()
        self._peak = 0
        self.seconds = 0.0
        """How much it has recorded."""
        self.dead_seconds = 0.0
        """For how long it has given no signal at all."""
        stream = self._stream()
        next(stream)
        self._device: Any = None
        try:
            self._device = miniaudio.CaptureDevice(
                nchannels=1,
                sample_rate=RATE,
                buffersize_msec=_BUFFER_MS,
                backends=real_backends(),
                app_name="axle",
            )
            self._device.start(stream)
        except miniaudio.MiniaudioError:
            self.close()
            raise NoMicrophone from None

    @property
    def level(self) -> float:
        """From 0 to 1, for a meter."""
        return max(1 + 20 * log10(self._peak / 32_768) / _METER_DECIBELS, 0) if self._peak else 0

    def read(self) -> bytes:
        """What it has recorded since the last reading."""
        return b"".join([self._blocks.popleft() for _ in range(len(self._blocks))])

    def close(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()

    def _stream(self) -> Generator[None, bytes, None]:
        while True:
            self._blocks.append(block := bytes((yield)))
            self._peak = max(map(abs, array("h", block)), default=0)
            self.seconds += len(block) / SECOND
            self.dead_seconds = 0 if self._peak > _FAINTEST else self.dead_seconds + len(block) / SECOND
