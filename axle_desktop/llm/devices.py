"""Where a model runs: the GPUs, how many layers fit on one, and this laptop's saved choice."""

import multiprocessing
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
from pydantic import BaseModel, ValidationError

from axle_desktop import assets, files
from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.llm.gpu import Device

CPU = "CPU"
RESERVE = 768 * files.MB
"""GPU memory left for the screen and for llama.cpp's working buffers."""
SHARES = (1.0, 0.5, 0.0)
"""The share of the layers that fit which goes on the GPU: at first, after one failure, and after two."""
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Placement:
    device: str = CPU
    description: str = ""
    layers: int = 0
    """How many layers are on the GPU."""
    of_layers: int = 0

    def __str__(self) -> str:
        if not self.layers:
            return tr("the processor (CPU)")
        return f"{self.description} ({self.device}), {self.layers} of {self.of_layers} layers"


class Preference(BaseModel):
    override: str | None = None
    """The host's choice: a device's name, or `CPU`."""
    fastest: dict[str, str] = {}
    """By model hash, the name of the device that was fastest when they were timed."""


def _best(gpus: Iterable[Device], wanted: str | None) -> Device | None:
    usable = [] if wanted == CPU else gpus
    return max(usable, key=lambda gpu: (gpu.name == wanted, not gpu.integrated, gpu.free), default=None)


def choices(gpus: Iterable[Device]) -> dict[str | None, str]:
    """What a host may choose, with its name for people. `None` leaves it to axle."""
    named: dict[str | None, str] = {
        gpu.name: f"{gpu.description}, with {gpu.free / 1e9:.1f} GB free" for gpu in gpus
    }
    return {None: tr("Automatic: the fastest that was timed"), CPU: tr("The processor"), **named}


def summary(gpus: Sequence[Device], model_hash: str) -> str:
    """Where this model will run, in a sentence or two."""
    if not gpus:
        return tr("Sessions use the processor: there is no graphics card that this build of axle can use.")
    best = _best(gpus, preferred(model_hash))
    if best is None:
        return tr("Sessions use the processor.")
    return tr(
        "Sessions use {description}, as far as the model fits. If it fails, the processor takes over.",
        description=best.description,
    )


def place(gpus: Iterable[Device], wanted: str | None, size: int, layers: int, share: float) -> Placement:
    """Where to run a model of `size` bytes, caches included: the wanted or the best GPU, as far as fits."""
    best = _best(gpus, wanted)
    if best is None:
        return Placement()
    fitting = int(min(layers, max(best.free - RESERVE, 0) * layers // size) * share)
    return Placement(best.name, best.description, fitting, layers) if fitting else Placement()


def threads() -> int:
    """How many threads a model uses: `AXLE_THREADS`, or one for each real core up to eight."""
    given = os.environ.get("AXLE_THREADS", "")
    if given.isdecimal() and int(given):
        return int(given)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(max(psutil.cpu_count(logical=False) or 0, 2), usable, 8)


def gpus() -> list[Device]:
    """This computer's GPUs, found in another process. A missing or crashing driver gives none."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_report_gpus, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    found: list[Device] = []
    with ours, suppress(EOFError, OSError):
        if ours.poll(_PROBE_SECONDS):
            found = ours.recv()
    process.kill()
    process.join()
    return found


def _report_gpus(connection: Connection) -> None:
    from axle_desktop.llm import native

    native.start(gpu=True)
    connection.send(list(native.gpus()))


def _preference_file() -> Path:
    return assets.home() / "devices.json"


def preference() -> Preference:
    try:
        return Preference.model_validate_json(files.read_bytes(_preference_file(), files.MB))
    except (BadInput, ValidationError):
        return Preference()


def preferred(model_hash: str) -> str | None:
    """The name of the device to use: the host's choice, or the fastest timed. `None` goes by free memory."""
    saved = preference()
    return saved.override or saved.fastest.get(model_hash)


def set_override(device: str | None) -> None:
    _save(Preference(override=device, fastest=preference().fastest))


def set_fastest(model_hash: str, device: str) -> None:
    saved = preference()
    saved.fastest[model_hash] = device
    _save(saved)


def _save(saved: Preference) -> None:
    files.make_folder(assets.home())
    files.write_text(_preference_file(), saved.model_dump_json(indent=1))
