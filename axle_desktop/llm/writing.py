"""Writing a reply, with several guessed tokens checked in one pass."""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np
import regex

from axle_desktop.llm import chat
from axle_desktop.llm.model import Completion, Request
from axle_desktop.llm.weights import Context, Pulse, Weights

TOP_K = 40
_CPU_GUESSES, _GPU_GUESSES = 3, 7
"""How many guessed tokens are checked in one pass. With AVX2 alone, eight cost twice as much as four."""
_NEGLIGIBLE = 0.02
_PUNCTUATION = regex.compile(r"\p{P}+")


class Writer:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.guesses = _GPU_GUESSES if weights.placement.layers else _CPU_GUESSES
        self._after: dict[tuple[int, ...], dict[int, float]] = {}
        """The likeliest tokens and their logits, after the last prompt and each reply that was begun to it.

        So a sentence's copy costs nothing for as long as it agrees with its edit, or with a guess.
        """

    def write(
        self, request: Request, context: Context, prompt: list[int], most: int, pulse: Pulse
    ) -> Completion:
        """A reply of at `most` so many tokens."""
        expected, random = self._weights.tokens(request.expected), np.random.default_rng(request.seed)
        tokens: list[int] = []
        # A copy keeps its place by the words alone, since its punctuation may differ.
        to_copy = list(filterfalse(self._is_punctuation, expected)) if request.copies else []
        copied: list[int] = []
        written, whole, read = b"", False, 0
        if tuple(prompt) not in self._after:
            self.forget()
        while not whole and len(tokens) < most:
            so_far = (*prompt, *tokens)
            if so_far not in self._after:
                # A recurrent model can't take back a wrong guess.
                guesses = [] if context.recurrent else guess(tokens, expected)[: self.guesses]
                new = self._look_ahead(context, so_far, guesses, pulse)
                read += max(new - len(tokens) - len(guesses), 0)
            options, chances = self._options(self._after[so_far], may_stop=not request.until)
            if not options:
                break
            token = options[draw(chances, request.temperature, random)]
            if request.copies and not self._is_punctuation(token):
                likely = options[: int((chances >= request.copies).sum())]
                token = next((each for each in guess(copied, to_copy)[:1] if each in likely), token)
                copied.append(token)
            tokens.append(token)
            if self._weights.is_stop(token):
                whole = True
            else:
                written += self._weights.piece(token)
                whole = any(end.encode() in written for end in request.until)
        text = chat.without_thinking(written.decode(errors="replace"))
        return Completion(request.opening + text, whole, read=read, written=len(tokens))

    def forget(self) -> None:
        self._after.clear()

    def _look_ahead(self, context: Context, so_far: Sequence[int], guesses: list[int], pulse: Pulse) -> int:
        """Find what may follow these tokens, and each guess after them. Returns how many weren't cached."""
        before = context.decoded
        for count, logits in enumerate(context.read([*so_far, *guesses], len(guesses) + 1, pulse)):
            top = np.argpartition(-logits, TOP_K)[:TOP_K]
            top = top[np.argsort(-logits[top])]
            self._after[(*so_far, *guesses[:count])] = dict(
                zip(top.tolist(), logits[top].tolist(), strict=True)
            )
        return context.decoded - before

    def _is_punctuation(self, token: int) -> bool:
        piece = self._weights.piece(token).decode(errors="replace").strip()
        return not self._weights.is_stop(token) and bool(_PUNCTUATION.fullmatch(piece))

    def _options(self, logits: dict[int, float], *, may_stop: bool) -> tuple[list[int], np.ndarray]:
        """The likeliest next tokens, with their relative chances. None is a template's marker."""
        options = [
            token
            for token in logits
            if (may_stop if self._weights.is_stop(token) else not self._weights.is_marker(token))
        ]
        chances = np.exp([logits[token] - logits[options[0]] for token in options])
        likely = int((chances >= _NEGLIGIBLE).sum())
        return options[:likely], chances[:likely]


def draw(chances: np.ndarray, temperature: float, random: np.random.Generator) -> int:
    """A random index into `chances`, which are sorted with the highest first."""
    if not temperature or not chances[0]:
        return 0
    weights = (chances / chances[0]) ** (1 / temperature)
    return int(random.choice(len(weights), p=weights / weights.sum()))


def guess(written: Sequence[int], expected: Sequence[int]) -> list[int]:
    """The likely next tokens: those in `expected` after its longest match for the end of `written`."""
    for length in range(min(len(written), 3), 0, -1):
        ends = [n for n in range(length, len(expected)) if expected[n - length : n] == written[-length:]]
        if ends:
            end = min(ends, key=lambda n: abs(n - len(written)))
            return list(expected[end:])
    return list(expected[len(written) :]) if len(written) <= 1 else []
