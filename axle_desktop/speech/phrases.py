"""Voice detection: cutting a stream of sound into phrases at its pauses, and dropping all but speech."""

from collections.abc import Callable

from axle_desktop.speech.sound import SECOND

FRAME = 1_024
"""In bytes: the 32 ms that the detector judges at a time."""
_VOICE, _QUIET = 0.5, 0.35
_A_SECOND = SECOND / FRAME
_LEAD, _TAIL, _SHORTEST = 10, 6, 6
"""In frames: what is kept before and after a phrase, and the least voice that makes one."""
_PAUSES = ((8.0, 0.09), (4.0, 0.25), (0.0, 0.7))
"""After so many seconds, a pause this long ends the phrase. A short last phrase makes a short wait."""
_LONGEST_SECONDS = 14


class Phrases:
    def __init__(self, voice: Callable[[bytes], float]) -> None:
        """`voice` gives the chance that the next frame is speech."""
        self._voice = voice
        self._rest = b""
        self._frames: list[bytes] = []
        self._chances: list[float] = []
        self._quiet = 0
        self.settled = 0
        """How many bytes of the stream have been given out in a phrase, or dropped."""

    def feed(self, sound: bytes) -> list[bytes]:
        """The phrases that this sound brings to an end."""
        sound = self._rest + sound
        whole = len(sound) - len(sound) % FRAME
        self._rest = sound[whole:]
        ended = [self._add(sound[at : at + FRAME]) for at in range(0, whole, FRAME)]
        return list(filter(None, ended))

    def finish(self) -> list[bytes]:
        return list(filter(None, [self._cut(len(self._frames))]))

    def _add(self, frame: bytes) -> bytes:
        chance = self._voice(frame)
        self._frames.append(frame)
        self._chances.append(chance)
        self._quiet = self._quiet + 1 if chance < _QUIET else 0
        count = len(self._frames)
        if max(self._chances) < _VOICE:
            return self._cut(max(count - _LEAD, 0))
        pause = next(pause for after, pause in _PAUSES if count >= after * _A_SECOND)
        if self._quiet >= pause * _A_SECOND:
            return self._cut(count - self._quiet + min(self._quiet, _TAIL))
        if count >= _LONGEST_SECONDS * _A_SECOND:
            return self._cut(1 + min(range(count // 2, count), key=self._chances.__getitem__))
        return b""

    def _cut(self, count: int) -> bytes:
        """Take that many frames off the front. Returns them if they hold speech."""
        voiced = sum(chance >= _VOICE for chance in self._chances[:count])
        phrase = b"".join(self._frames[:count]) if voiced >= _SHORTEST else b""
        del self._frames[:count], self._chances[:count]
        self.settled += count * FRAME
        return phrase
