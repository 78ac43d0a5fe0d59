"""Whisper, on CTranslate2: the words of one stretch of speech, of up to half a minute."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ctranslate2
import numpy as np
from gguf.vocab import bytes_to_unicode

from axle_desktop.speech.sound import RATE, SECOND

_WINDOW, _HOP, _FRAMES = 400, 160, 3_000
_FEWEST_FRAMES, _SPARE_FRAMES = 1_000, 300
"""A phrase is first heard in a window of ten seconds or a little more, at about a third of the cost."""
_BEAM = 5
_CONTEXT = 48
"""How many tokens of what was said before guide the spelling and punctuation of what follows."""
_TOKENS_A_SECOND, _MOST_TOKENS = 25, 220
_MOST_REPEATS = 4
_LIKELY, _SURE, _SURE_SECONDS = 0.55, 0.85, 1.5
"""The chance at which it follows a speaker into another of the study's languages, or into any at all."""
_NO_SPEECH, _DOUBTFUL = 0.6, -1.0
"""Whisper's own limits: a guess this doubtful, of sound this unlike speech, is dropped."""
_BYTES = {letter: byte for byte, letter in bytes_to_unicode().items()}


@dataclass(frozen=True)
class Transcript:
    language: str
    tokens: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """It begins with a space, in scripts that use them."""
        spelt = (_BYTES[letter] for token in self.tokens if not token.startswith("<|") for letter in token)
        return bytes(spelt).decode(errors="ignore").rstrip()


@cache
def _mel_filters(bands: int) -> np.ndarray:
    """Slaney's, as Whisper was trained with: even steps up to 1 kHz, and even ratios above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1_000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1_000 * np.exp((mels - 15) * step))
    pitches = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    corners = (edges[band : band + 3] for band in range(bands))
    return np.array([np.interp(pitches, each, (0, 2 / (each[2] - each[0]), 0)) for each in corners])


def features(sound: bytes, bands: int) -> np.ndarray:
    """The log-mel spectrogram, padded with silence to half a minute."""
    samples = np.pad(np.frombuffer(sound, np.int16) / 32_768, (0, _WINDOW))
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, _WINDOW // 2, "reflect"), _WINDOW)
    power = np.abs(np.fft.rfft(frames[::_HOP][:_FRAMES] * np.hanning(_WINDOW + 1)[:-1])) ** 2
    mel = np.pad(_mel_filters(bands) @ power.T, ((0, 0), (0, _FRAMES - len(power))))
    levels = np.log10(np.maximum(mel, 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)[None]


def _echoes(tokens: Sequence[str]) -> bool:
    """Whether any three tokens, or all of them, come twice, as when a short window has misled Whisper."""
    runs = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    half = len(tokens) // 2
    return len(set(runs)) < len(runs) or tokens[:half] == tokens[half:]


def before_loop(tokens: Sequence[str]) -> Sequence[str]:
    """Where a run of tokens goes on repeating itself, all up to the end of its first round."""
    for start in range(len(tokens)):
        for length in range(1, (len(tokens) - start) // _MOST_REPEATS + 1):
            rounds = max(_MOST_REPEATS, 16 // length)  # People do say "no, no, no, no".
            if tokens[start : start + rounds * length] == [*tokens[start : start + length]] * rounds:
                return tokens[: start + length]
    return tokens


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        # Read here, since CTranslate2 can't open every folder's name on Windows.
        with (folder / "model.bin").open("rb") as weights:
            parts = {name: (folder / name).read_bytes() for name in ("config.json", "vocabulary.json")}
            self._model = ctranslate2.models.Whisper(
                "whisper", files={"model.bin": weights, **parts}, compute_type="int8", intra_threads=threads
            )

    def transcribe(self, sound: bytes, languages: Sequence[str], before: Transcript | None) -> Transcript:
        """`languages` are those that may be spoken, the likeliest first. With none, any may be."""
        seconds, whole = len(sound) / SECOND, features(sound, self._model.n_mels)
        heard = self._encode(whole[:, :, : max(len(sound) // (2 * _HOP) + _SPARE_FRAMES, _FEWEST_FRAMES)])
        language = self._language(heard, languages, seconds, before)
        most = min(round(10 + seconds * _TOKENS_A_SECOND), _MOST_TOKENS)
        context = before.tokens[-_CONTEXT:] if before and before.language == language else ()
        tokens = self._write(heard, language, context, most)
        if not tokens or len(tokens) >= most or _echoes(tokens):
            tokens = self._write(self._encode(whole), language, (), most)
        return Transcript(language, tuple(before_loop(tokens)))

    def _encode(self, window: np.ndarray) -> object:
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(window)))

    def _language(
        self, heard: object, languages: Sequence[str], seconds: float, before: Transcript | None
    ) -> str:
        """Told one language and given another, Whisper translates. So it follows a speaker who changes."""
        expected = languages[0] if languages else before.language if before else ""
        if expected and seconds < _SURE_SECONDS:
            return expected
        token, chance = self._model.detect_language(heard)[0][0]
        found = token.strip("<|>")
        return found if not expected or chance >= (_LIKELY if found in languages else _SURE) else expected

    def _write(self, heard: object, language: str, context: Sequence[str], most: int) -> list[str]:
        earlier = ["<|startofprev|>", *context] if context else []
        prompt = [*earlier, "<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        [result] = self._model.generate(
            heard,
            [prompt],
            beam_size=_BEAM,
            max_length=min(max(2 * most, most + len(prompt)), 448),  # It writes up to half of this.
            return_scores=True,
            return_no_speech_prob=True,
        )
        invented = result.no_speech_prob > _NO_SPEECH and result.scores[0] < _DOUBTFUL
        return [] if invented else result.sequences[0]
