"""Time on a page."""

import time
from collections.abc import Callable

LONGEST_TICK = 10.0


class Stopwatch:
    """Counts only time that it sees pass. Read it about once a second.

    A longer gap means that the laptop slept. Systems differ on whether their monotonic clock runs during
    sleep, and leaving gaps out gives the same answer on all of them.
    """

    def __init__(self, seconds: float = 0.0, clock: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._clock = clock
        self._last: float | None = None

    def read(self) -> float:
        if self._last is not None:
            now = self._clock()
            if now - self._last <= LONGEST_TICK:
                self._seconds += now - self._last
            self._last = now
        return round(self._seconds, 3)

    def run(self, running: bool) -> None:
        self.read()
        self._last = self._clock() if running else None
