"""Answering a request: its prompt, guided sampling, and checking several guessed tokens in one pass."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from axle_desktop.llm import chat, devices, native
from axle_desktop.llm.model import Completion, Lane, Message, ModelFailed, Request
from axle_desktop.llm.weights import Context, Pulse, Weights, footprint

CONTEXT = {Lane.QUESTION: 2560, Lane.NARRATIVE: 1024}
TOP_K = 40
GUESSES = 7
"""How many guessed tokens are checked in one pass. A CPU reads eight in about the time of three."""
_NEGLIGIBLE = 0.02


def quiet() -> None:
    """A `Pulse` that does nothing."""


class Engine:
    def __init__(self, path: Path, size: int, device: str | None, share: float, pulse: Pulse = quiet) -> None:
        native.start(gpu=share > 0)
        self.placement = devices.Placement()
        if share and (gpus := native.gpus()):
            layers, cache = footprint(path, sum(CONTEXT.values()))
            self.placement = devices.place(gpus, device, size + cache, layers, share)
        self.weights = weights = Weights(path, self.placement, pulse)
        if not weights.template:
            raise ModelFailed(f"{path.name} has no chat template. Use a chat or instruct model.")
        ends = (weights.piece(token).decode(errors="replace") for token in (weights.bos, weights.eos))
        self._template = chat.Template(weights.template, *ends)
        self.contexts = {lane: Context(weights, length) for lane, length in CONTEXT.items()}
        self._fixed: dict[Lane, tuple[Message, ...]] = {}

    def prompt(self, messages: Sequence[Message], start: str | None) -> list[int]:
        pieces = self._template.pieces(messages, start)
        tokens = [token for text, own in pieces for token in self.weights.tokens(text, markers=own)]
        if self.weights.wants_bos and tokens[:1] != [self.weights.bos]:
            tokens.insert(0, self.weights.bos)
        return tokens

    def complete(self, request: Request, pulse: Pulse = quiet) -> Completion:
        context = self.contexts[request.lane]
        self._fixed[request.lane] = request.fixed
        for oldest in range(0, len(request.talk), 2):
            prompt = self.prompt(request.fixed + request.talk[oldest:], request.start)
            if len(prompt) + request.max_tokens + GUESSES < context.length:
                break
        else:
            return Completion(whole=False)
        before = context.decoded
        rows = context.read(prompt, min(request.max_tokens, 1), pulse)
        read = context.decoded - before
        return self._write(request, prompt, rows, read, pulse) if rows else Completion(read=read)

    def forget(self) -> None:
        for lane, fixed in self._fixed.items():
            self.contexts[lane].wipe(self.prompt([*fixed, ("user", "")], None))

    def _write(
        self, request: Request, prompt: list[int], rows: list[np.ndarray], read: int, pulse: Pulse
    ) -> Completion:
        random = np.random.default_rng(request.seed)
        expected = self.weights.tokens(request.expected)
        tokens: list[int] = []
        guesses: list[int] = []
        written, whole = b"", False
        while not whole and len(tokens) < request.max_tokens:
            if not rows:
                guesses = guess(tokens, expected)
                rows = self.contexts[request.lane].read(prompt + tokens + guesses, len(guesses) + 1, pulse)
            options, chances = self._options(rows.pop(0), written, request)
            if not options or chances.sum() < request.least_ease:
                break
            token = options[draw(chances, request.temperature, random)]
            tokens.append(token)
            if not guesses or guesses.pop(0) != token:
                rows = []
            if self.weights.is_stop(token):
                whole = True
            else:
                written += self.weights.piece(token)
                whole = bool(request.guide and request.guide.finished(written))
        text = chat.without_thinking(written.decode(errors="replace"))
        return Completion(text, whole, read, len(tokens))

    def _options(self, logits: np.ndarray, written: bytes, request: Request) -> tuple[list[int], np.ndarray]:
        """The likeliest next tokens that the guide allows, with their probabilities."""
        chances = np.exp(logits.astype(np.float64) - logits.max())
        chances /= chances.sum()
        guide, floor = request.guide, request.least_ease / 4
        options: list[int] = []
        for rank, token in enumerate(_likeliest(logits)):
            if chances[token] < floor or (options and rank >= TOP_K):
                break
            if self.weights.is_stop(token):
                allowed = guide is None
            else:
                piece = b"" if self.weights.is_marker(token) else self.weights.piece(token)
                allowed = bool(piece) and (guide is None or guide.allows(written + piece))
            if allowed:
                options.append(token)
                floor = max(floor, _NEGLIGIBLE * chances[token])
        return options, chances[options]


def _likeliest(logits: np.ndarray) -> Iterator[int]:
    top = np.argpartition(-logits, TOP_K + 1)[: TOP_K + 1]
    yield from top[np.argsort(-logits[top])].tolist()
    yield from np.argsort(-logits)[TOP_K + 1 :].tolist()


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
            return list(expected[end : end + GUESSES])
    return list(expected[1 : GUESSES + 1]) if len(written) == 1 else []
