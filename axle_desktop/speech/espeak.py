"""eSpeak NG, the offline voice: a thin handle on its library, for the voice's own process."""

import ctypes
import os
from typing import Any

import espeakng_loader

_SYNCHRONOUS, _DONT_EXIT, _BY_CHARACTER, _UTF8, _END_PAUSE, _SPEED = 2, 0x8000, 1, 1, 0x1000, 1
_WORDS_A_MINUTE = 150
_Receiver = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


class Espeak:
    def __init__(self) -> None:
        self._library = library = ctypes.CDLL(espeakng_loader.get_library_path())
        os.chdir(espeakng_loader.get_data_path())  # It takes only short paths, in the system's encoding.
        self._rate = library.espeak_Initialize(_SYNCHRONOUS, 0, b".", _DONT_EXIT)
        self._blocks: list[bytes] = []
        self._receiver = _Receiver(self._receive)
        library.espeak_SetSynthCallback(self._receiver)

    def _receive(self, samples: Any, count: int, events: Any) -> int:
        if samples:
            self._blocks.append(ctypes.string_at(samples, 2 * count))
        return 0

    def say(self, text: str, voice: str) -> tuple[bytes, int]:
        """16-bit samples, and how many there are in a second."""
        library, spelt = self._library, text.encode(errors="replace")
        if library.espeak_SetVoiceByName(voice.encode()):
            raise LookupError(voice)
        library.espeak_SetParameter(_SPEED, _WORDS_A_MINUTE, 0)
        size = ctypes.c_size_t(len(spelt) + 1)
        library.espeak_Synth(spelt, size, 0, _BY_CHARACTER, 0, _UTF8 | _END_PAUSE, None, None)
        sound, self._blocks = b"".join(self._blocks), []
        return sound, self._rate
