"""Timing a model on each device, since an integrated or software GPU can be slower than the CPU."""

import time
from dataclasses import dataclass

from axle_desktop.errors import Cancelled
from axle_desktop.language import tr
from axle_desktop.llm import devices
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.model import Lane, ModelFailed, Request
from axle_desktop.llm.worker import Worker
from axle_desktop.progress import Progress, silent

_TOKENS = 24
_SLOWER = 1.5
"""A GPU is given up on once it has taken this many times as long as the CPU."""


@dataclass(frozen=True)
class Timing:
    placement: devices.Placement
    seconds: float | None
    """The time for about one interview turn; `None` if it failed or was given up on."""


def _counting(first: int, tokens: int) -> Request:
    numbers = " ".join(map(str, range(first, first + 16)))
    # It waits for a character that never comes, so that every device writes the same number of tokens.
    return Request(Lane.QUESTION, (("system", ""),), numbers, max_tokens=tokens, until="\ue000")


def _time(model: ModelFile, device: str, limit: float, progress: Progress) -> Timing:
    deadline = float("inf")

    def too_slow() -> bool:
        progress(tr("Timing {name} on {device}", name=model.name, device=device), 0, 0)
        return time.monotonic() > deadline

    with Worker(model, device) as worker:
        placement = worker.ready(too_slow)
        try:
            # The first request compiles a GPU's shaders and brings the weights into memory.
            deadline = time.monotonic() + limit + 60
            worker.complete(_counting(500, 2), too_slow)
            began = time.monotonic()
            deadline = began + limit
            worker.complete(_counting(100, _TOKENS), too_slow)
        except (Cancelled, ModelFailed):
            if device == devices.CPU:
                raise
            too_slow()  # Raises again if it was the person who cancelled.
            return Timing(placement, None)
        return Timing(placement, time.monotonic() - began)


def time_devices(model: ModelFile, progress: Progress = silent) -> list[Timing]:
    """Time the CPU and each GPU, and save the fastest as this laptop's choice. The fastest comes first."""
    timings = [_time(model, devices.CPU, float("inf"), progress)]
    limit = _SLOWER * (timings[0].seconds or 0)
    for gpu in devices.gpus():
        timing = _time(model, gpu.name, limit, progress)
        if timing.placement.layers:
            timings.append(timing)
    timings.sort(key=lambda timing: timing.seconds or float("inf"))
    devices.set_fastest(model.sha256, timings[0].placement.device)
    return timings
