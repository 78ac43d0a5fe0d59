"""One take: from the press of the button until its last word is written."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from axle_desktop.speech.listener import Listener
from axle_desktop.speech.microphone import Microphone
from axle_desktop.speech.process import SpeechFailed

LONGEST_SECONDS = 600
"""A take that was left running ends by itself."""
_READ_SECONDS = 0.05
_MUTED_SECONDS, _MUTED_AFTER_SOUND = 3, 10
_GONE_READS = 80


class Tape(Protocol):
    def add(self, sound: bytes) -> None: ...

    def close(self) -> None: ...


class Fault(Enum):
    UNHEARD = auto()
    """The microphone is muted or gone, no words came, or the model stopped."""
    NOT_RECORDED = auto()
    """The disk wouldn't take the recording."""


@dataclass(frozen=True)
class News:
    words: str
    """Those that have been written since the last news."""
    level: float
    seconds: float
    recording: bool
    over: bool
    fault: Fault | None


class Take:
    """One thread empties the microphone and another waits on the model, so a slow model costs no sound."""

    def __init__(
        self,
        listener: Listener | None,
        languages: Sequence[str] = (),
        keep: Callable[[], Tape] | None = None,
        *,
        digits: bool = False,
    ) -> None:
        """Without a listener it only records, on the tape that `keep` opens. Raises NoMicrophone."""
        self._microphone = Microphone()
        self._sound: deque[bytes] = deque()
        self._words: deque[str] = deque()
        self._stopping, self._stopped = threading.Event(), threading.Event()
        self._fault: Fault | None = None
        self._listener = listener
        self.heard = False
        """Whether it holds anything worth keeping: words or, where none could be written, sound."""
        self._threads = [threading.Thread(target=self._record, args=(keep,), daemon=True)]
        if listener:
            self._threads.append(
                threading.Thread(target=self._write, args=(listener, languages, digits), daemon=True)
            )
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Let go of the microphone. What it has recorded is still written."""
        self._stopping.set()

    def close(self) -> None:
        """Stop, and wait until the tape is whole."""
        self.stop()
        self._stopped.wait(5)

    def news(self) -> News:
        over, recording = not any(each.is_alive() for each in self._threads), not self._stopping.is_set()
        microphone = self._microphone
        words = "".join([self._words.popleft() for _ in range(len(self._words))])
        # A headset's noise gate also gives zeros, so this warns and goes on recording.
        dead = microphone.dead_seconds
        muted = recording and dead >= (_MUTED_AFTER_SOUND if dead < microphone.seconds else _MUTED_SECONDS)
        doubt = Fault.UNHEARD if muted or (over and not self.heard) else None
        return News(
            words, microphone.level * recording, microphone.seconds, recording, over, self._fault or doubt
        )

    def _record(self, keep: Callable[[], Tape] | None) -> None:
        try:
            self._fill(keep() if keep else None)
        except OSError:
            self._fault = Fault.NOT_RECORDED
        finally:
            self.stop()
            self._microphone.close()
            self._sound.append(self._microphone.read())
            self._stopped.set()

    def _fill(self, tape: Tape | None) -> None:
        microphone, idle, last = self._microphone, 0, False
        while not last:
            last = self._stopping.wait(_READ_SECONDS) or microphone.seconds >= LONGEST_SECONDS
            sound = microphone.read()
            if self._listener:
                self._sound.append(sound)
            if tape:
                tape.add(sound)
                self.heard |= self._listener is None and microphone.dead_seconds < microphone.seconds
            idle = 0 if sound else idle + 1
            if idle > _GONE_READS:
                self._fault, last = Fault.UNHEARD, True
        if tape:
            tape.close()

    def _write(self, listener: Listener, languages: Sequence[str], digits: bool) -> None:
        with listener.turn:
            listener.begin(languages, digits=digits)
            last = False
            try:
                while not last:
                    last = self._stopped.wait(_READ_SECONDS)
                    sound = b"".join([self._sound.popleft() for _ in range(len(self._sound))])
                    self._words.append(words := listener.hear(sound, last=last))
                    self.heard |= bool(words)
            except SpeechFailed:
                self._fault, self.heard = Fault.UNHEARD, True
                self.stop()
