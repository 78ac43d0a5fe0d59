"""Answering a request: its prompt, weighing choices, and writing with several tokens guessed in one pass."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import numpy as np
import regex

from axle_desktop.llm import chat, devices, native
from axle_desktop.llm.model import CONTEXT, Completion, Lane, Message, Request
from axle_desktop.llm.weights import Context, Pulse, Weights, footprint

TOP_K = 40
GUESSES = 7
"""How many guessed tokens are checked in one pass. A CPU reads eight in about the time of three."""
_NEGLIGIBLE = 0.02
_PUNCTUATION = regex.compile(r"\p{P}+")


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
        self.contexts = {lane: Context(weights, length) for lane, length in CONTEXT.items()}
        self._fixed: dict[Lane, tuple[Message, ...]] = {}

    def complete(self, request: Request, pulse: Pulse = quiet) -> Completion:
        lane, context = request.lane, self.contexts[request.lane]
        self._fixed[lane] = request.fixed
        choices = [self.weights.tokens(" " * lane.is_listed + choice) for choice in request.choices]
        expected = self.weights.tokens(request.expected)
        longest = request.max_tokens + len(self.weights.tokens(request.room_for)) * 3 // 2
        most = max(map(len, choices), default=longest)
        messages = [*request.fixed, ("user", request.message)]
        prompt = self.weights.prompt(lane, messages, reply=bool(most)) + self.weights.tokens(request.opening)
        if len(prompt) + most + GUESSES >= context.length:
            return Completion(whole=False)
        before = context.decoded
        if context.recurrent:
            context.hold(self._opening(lane), pulse)
            context.hold(self.weights.prompt(lane, messages, reply=False), pulse)
        rows = context.read(prompt, min(most, 1), pulse)
        done = Completion(read=context.decoded - before)
        if choices:
            return replace(done, chances=self._weigh(context, prompt, rows[0], choices, pulse))
        if not most:
            return done
        text, whole, count = self._write(request, prompt, rows, most, expected, pulse)
        return replace(done, text=request.opening + text, whole=whole, written=count)

    def forget(self) -> None:
        for lane in self._fixed:
            self.contexts[lane].wipe(self._opening(lane))

    def _opening(self, lane: Lane) -> list[int]:
        return self.weights.prompt(lane, [*self._fixed[lane], ("user", "")], reply=False)

    def _weigh(
        self, context: Context, prompt: list[int], logits: np.ndarray, choices: list[list[int]], pulse: Pulse
    ) -> tuple[float, ...]:
        """Each choice's chance, from as few of its tokens as tell it from the others."""
        firsts = list(dict.fromkeys(choice[0] if choice else self.weights.eos for choice in choices))
        shares = np.exp(logits[firsts].astype(np.float64) - logits[firsts].max())
        chances = np.zeros(len(choices))
        for first, share in zip(firsts, shares / shares.sum(), strict=True):
            alike = [n for n, choice in enumerate(choices) if (choice or [self.weights.eos])[0] == first]
            rests = [choices[n][1:] for n in alike]
            if len(alike) > 1 and any(rests):
                [after] = context.read([*prompt, first], 1, pulse)
                chances[alike] = share * np.array(self._weigh(context, [*prompt, first], after, rests, pulse))
            else:
                chances[alike] = share / len(alike)
        return tuple(chances.tolist())

    def _write(
        self,
        request: Request,
        prompt: list[int],
        rows: list[np.ndarray],
        most: int,
        expected: list[int],
        pulse: Pulse,
    ) -> tuple[str, bool, int]:
        """The reply, whether it is whole, and its length in tokens."""
        context, random = self.contexts[request.lane], np.random.default_rng(request.seed)
        tokens: list[int] = []
        guesses: list[int] = []
        # A copy keeps its place by the words alone, since its punctuation may differ.
        to_copy = list(filterfalse(self._is_punctuation, expected)) if request.copies else []
        copied: list[int] = []
        written, whole = b"", False
        while not whole and len(tokens) < most:
            if not rows:
                # A recurrent model can't take back a wrong guess.
                guesses = [] if context.recurrent else guess(tokens, expected)
                rows = context.read(prompt + tokens + guesses, len(guesses) + 1, pulse)
            options, chances = self._options(rows.pop(0), may_stop=not request.until)
            if not options:
                break
            token = options[draw(chances, request.temperature, random)]
            if request.copies and not self._is_punctuation(token):
                likely = options[: int((chances >= request.copies).sum())]
                ahead = guess(copied, to_copy) if copied else to_copy
                token = next((each for each in ahead[:1] if each in likely), token)
                copied.append(token)
            tokens.append(token)
            if not guesses or guesses.pop(0) != token:
                rows = []
            if self.weights.is_stop(token):
                whole = True
            else:
                written += self.weights.piece(token)
                whole = any(end.encode() in written for end in request.until)
        return chat.without_thinking(written.decode(errors="replace")), whole, len(tokens)

    def _is_punctuation(self, token: int) -> bool:
        piece = self.weights.piece(token).decode(errors="replace").strip()
        return not self.weights.is_stop(token) and bool(_PUNCTUATION.fullmatch(piece))

    def _options(self, logits: np.ndarray, *, may_stop: bool) -> tuple[list[int], np.ndarray]:
        """The likeliest next tokens, with their relative chances. None is a template's marker."""
        top = np.argpartition(-logits, TOP_K)[:TOP_K]
        options = [
            token
            for token in top[np.argsort(-logits[top])].tolist()
            if (may_stop if self.weights.is_stop(token) else not self.weights.is_marker(token))
        ]
        chances = np.exp(logits[options].astype(np.float64) - logits[options[:1]])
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
            return list(expected[end : end + GUESSES])
    return list(expected[1 : GUESSES + 1]) if len(written) == 1 else []
