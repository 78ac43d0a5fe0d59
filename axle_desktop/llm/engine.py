"""Answering a request: its prompt, its lane's cache, and the weighing of choices."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from axle_desktop.llm import devices, native
from axle_desktop.llm.model import CONTEXT, Completion, Lane, Message, Request
from axle_desktop.llm.weights import Context, Pulse, Weights, footprint
from axle_desktop.llm.writing import Writer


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
        self.writer = Writer(weights)
        self._fixed: dict[Lane, tuple[Message, ...]] = {}

    def complete(self, request: Request, pulse: Pulse = quiet) -> Completion:
        lane, context = request.lane, self.contexts[request.lane]
        self._fixed[lane] = request.fixed
        choices = [self.weights.tokens(" " * lane.is_listed + choice) for choice in request.choices]
        longest = request.max_tokens + len(self.weights.tokens(request.room_for)) * 3 // 2
        most = max(map(len, choices), default=longest)
        messages = [*request.fixed, ("user", request.message)]
        prompt = self.weights.prompt(lane, messages, reply=bool(most)) + self.weights.tokens(request.opening)
        if len(prompt) + most + self.writer.guesses >= context.length:
            return Completion(whole=False)
        before = context.decoded
        if context.recurrent:
            context.hold(self._opening(lane), pulse)
            context.hold(self.weights.prompt(lane, messages, reply=False), pulse)
        if most and not choices:
            held = context.decoded - before
            written = self.writer.write(request, context, prompt, most, pulse)
            return replace(written, read=held + written.read)
        rows = context.read(prompt, min(most, 1), pulse)
        read = context.decoded - before
        chances = self._weigh(context, prompt, rows[0], choices, pulse) if choices else ()
        return Completion(chances=chances, read=read)

    def forget(self) -> None:
        self.writer.forget()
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
