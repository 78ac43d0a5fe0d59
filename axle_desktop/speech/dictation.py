"""One take of dictation: from the press of the button until its last word is written."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from axle_desktop.speech.listener import Listener
from axle_desktop.speech.microphone import Microphone
from axle_desktop.speech.process import SpeechFailed

POLL_MS = 50
"""How often to ask a take for its news."""
_READ_SECONDS = 0.1
_MUTED_SECONDS = 3
_GONE_POLLS = 4_000 // POLL_MS


class Fault(Enum):
    MUTED = auto()
    UNPLUGGED = auto()
    NOTHING_HEARD = auto()
    FAILED = auto()


@dataclass(frozen=True)
class News:
    words: str
    """Those that have been written since the last news."""
    level: float
    recording: bool
    over: bool
    fault: Fault | None


class Take:
    def __init__(self, listener: Listener, languages: Sequence[str]) -> None:
        """Raises NoMicrophone."""
        self._microphone = Microphone()
        self._words: deque[str] = deque()
        self._stopped = threading.Event()
        self._fault: Fault | None = None
        self._heard = False
        self._recorded, self._idle_polls = 0.0, 0
        self._thread = threading.Thread(target=self._write, args=(listener, languages), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Let go of the microphone. What it has recorded is still written."""
        self._microphone.close()
        self._stopped.set()

    def news(self) -> News:
        over, microphone = not self._thread.is_alive(), self._microphone
        self._idle_polls = self._idle_polls + 1 if microphone.seconds == self._recorded else 0
        self._recorded = microphone.seconds
        if self._idle_polls > _GONE_POLLS and not self._stopped.is_set():
            self._fault = Fault.UNPLUGGED
        if self._fault:
            self.stop()
        words = "".join([self._words.popleft() for _ in range(len(self._words))])
        self._heard |= bool(words)
        recording = not self._stopped.is_set()
        # A headset's noise gate also gives zeros, so this warns and goes on recording.
        muted = microphone.dead_seconds >= _MUTED_SECONDS and (recording or not self._heard)
        doubt = Fault.MUTED if muted else Fault.NOTHING_HEARD if over and not self._heard else None
        return News(words, microphone.level * recording, recording, over, self._fault or doubt)

    def _write(self, listener: Listener, languages: Sequence[str]) -> None:
        with listener.turn:
            listener.begin(languages)
            last = False
            try:
                while not last:
                    last = self._stopped.wait(_READ_SECONDS)
                    self._words.append(listener.hear(self._microphone.read(), last=last))
            except SpeechFailed:
                self._fault = Fault.FAILED
