"""Playing a sound through the laptop's speaker."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from axle_desktop.errors import AxleError
from axle_desktop.language import tr

if TYPE_CHECKING:
    from numpy import int16
    from numpy.typing import NDArray

_BUFFER_MS = 100


class NoSpeaker(AxleError):
    def __init__(self) -> None:
        super().__init__(tr("No speaker or headphones were found. Plug some in, then try again."))


def real_backends() -> list[Any]:
    """miniaudio's last resort is a device that plays to nobody, and reports no fault."""
    import miniaudio

    return [each for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]


class Playback:
    """One sound, which can be paused. The device is held only while it plays."""

    def __init__(self, samples: "NDArray[int16]", rate: int) -> None:
        self._samples, self._rate = samples, rate
        self._at = 0
        self._device: Any = None

    @classmethod
    def of(cls, sound: bytes, rate: int) -> "Playback":
        """From 16-bit samples."""
        import numpy as np

        return cls(np.frombuffer(sound, np.int16), rate)

    @property
    def seconds(self) -> float:
        return len(self._samples) / self._rate

    @property
    def position(self) -> float:
        """In seconds."""
        return min(self._at / self._rate, self.seconds)

    @property
    def ended(self) -> bool:
        """Whether the last sample has had time to leave the device's buffers."""
        return self._at >= len(self._samples) + 3 * self._rate * _BUFFER_MS // 1_000

    @property
    def playing(self) -> bool:
        return self._device is not None and self._device.running and not self.ended

    def play(self) -> None:
        """Go on from where it was paused. Raises NoSpeaker."""
        import miniaudio

        self.pause()
        stream = self._stream()
        next(stream)
        try:
            self._device = miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=self._rate,
                buffersize_msec=_BUFFER_MS,
                backends=real_backends(),
                app_name="axle",
            )
            self._device.start(stream)
        except miniaudio.MiniaudioError:
            self.pause()
            raise NoSpeaker from None

    def pause(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()

    def rewind(self) -> None:
        self.pause()
        self._at = 0

    def _stream(self) -> Generator[bytes, int, None]:
        wanted = yield b""
        while True:
            start, self._at = self._at, self._at + wanted
            wanted = yield self._samples[start : self._at].tobytes().ljust(2 * wanted, b"\0")
