"""The speech model, as the rest of axle uses it: sound goes in, and words come out."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from axle_desktop.speech.process import Apart, SpeechFailed


class Listener:
    """Hears one stream at a time. If the model's process dies, a new one hears what it hadn't yet written."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.apart = Apart("axle_desktop.speech.transcriber.Transcriber", folder, threads)
        self.turn = threading.Lock()
        """Held for the length of a stream, by threads that share the listener."""
        self.begin(())

    def warm(self) -> None:
        """Load the model now, so that the first take needn't wait for it."""

        def load() -> None:
            with self.turn, suppress(SpeechFailed):
                self.apart.call("begin", (), False)

        threading.Thread(target=load, daemon=True).start()

    def begin(self, languages: Sequence[str], *, digits: bool = False) -> None:
        """`languages` are Whisper's codes for those that may be spoken, the likeliest first.

        With `digits`, a number is expected.
        """
        self._expected = tuple(languages), digits
        self._unwritten, self._settled, self._begun = b"", 0, False

    def hear(self, sound: bytes, *, last: bool = False) -> str:
        """The words that this sound completes. Raises SpeechFailed."""
        self._unwritten += sound
        try:
            return self._send(sound, last)
        except SpeechFailed:
            self._begun = False
            return self._send(sound, last)

    def _send(self, sound: bytes, last: bool) -> str:
        if not self._begun:
            self.apart.call("begin", *self._expected)
            sound, self._settled, self._begun = self._unwritten, 0, True
        words, settled = self.apart.call("hear", sound, last)
        self._unwritten = b"" if last else self._unwritten[settled - self._settled :]
        self._settled = settled
        return words

    def close(self) -> None:
        self.apart.close()
