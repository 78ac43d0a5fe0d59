"""Sounds. The check and the player decode them with the same library, so one that passes can be played."""

import io
import re
from typing import TYPE_CHECKING

from axle_desktop.errors import BadInput

if TYPE_CHECKING:
    from numpy import int16
    from numpy.typing import NDArray

NOUN = "sound"
LONGEST_MINUTES = 10
_HIGHEST_RATE = 192_000
_MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_PLACE = re.compile(rb"latitude|longitude|location|gpspos|geotag", re.IGNORECASE)


def samples(data: bytes) -> tuple["NDArray[int16]", int]:
    """In one channel, and how many there are in a second."""
    import numpy as np
    import soundfile

    class Stream(soundfile.SoundFile):
        def seekable(self) -> bool:
            """Otherwise soundfile seeks after each read, which loses the bits that MP3 frames share."""
            return False

    if data[4:8] == b"ftyp":
        raise BadInput("is an M4A, 3GP or video file, which can't be played. Convert it to MP3, Ogg or WAV.")
    try:
        with Stream(io.BytesIO(data)) as file:
            rate, most = file.samplerate, LONGEST_MINUTES * 60 * min(file.samplerate, _HIGHEST_RATE)
            seconds: list[NDArray[int16]] = []
            while len(second := file.read(min(rate, _HIGHEST_RATE), "float32", always_2d=True)):
                seconds.append((np.nan_to_num(second.mean(axis=1)).clip(-1, 1) * 32_767).astype(np.int16))
                if file.tell() > most:
                    raise BadInput(f"lasts over {LONGEST_MINUTES} minutes. Shorten it.")
            # A decoder stops without complaint where a file was cut off.
            whole = file.tell() >= file.frames - rate // 2
    except (soundfile.SoundFileError, ValueError):
        raise BadInput("is damaged, or isn't an MP3, Ogg, FLAC or WAV sound. Save it again as one.") from None
    if not (seconds and whole):
        raise BadInput("is empty or cut short. Take a fresh copy of it.")
    return np.concatenate(seconds), rate


def tells_place(data: bytes) -> bool:
    """Whether its tags may say where it was recorded. Raises BadInput unless it can be played."""
    samples(data)
    return bool(_PLACE.search(data))


def cleaned(data: bytes, largest: int) -> tuple[bytes, str]:
    """The sound alone, and the file's ending. It is MP3, which any browser plays from the instrument."""
    import soundfile

    sound, rate = samples(data)
    scaled = sound / 32_768
    if rate not in _MP3_RATES:
        from scipy.signal import resample_poly

        scaled, rate = resample_poly(scaled, 44_100, rate).clip(-1, 1), 44_100
    soundfile.write(out := io.BytesIO(), scaled, rate, format="MP3", compression_level=0.5)
    return out.getvalue(), ".mp3"
