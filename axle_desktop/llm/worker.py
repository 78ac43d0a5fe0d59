"""The model's own process. A crash or a stall there costs one request, and never the session."""

import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from axle_desktop import language
from axle_desktop.errors import Cancelled
from axle_desktop.language import marked, tr
from axle_desktop.llm import devices
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.model import Completion, ModelFailed, Request, never

STALL_SECONDS = 60.0
MOST_FAILURES = 3
"""After this many failures in a row on the CPU, the model isn't tried again until the next session."""
_POLL_SECONDS = 0.02
_ALIVE, _CANCEL, _FORGET = "alive", "cancel", "forget"
_STOPPED = marked("The model stopped working. Close other programs and try again.")


class Worker:
    """A model in a process of its own. It loads in the background, and answers any thread, one at a time."""

    def __init__(self, model: ModelFile, device: str | None = None) -> None:
        self.model = model
        self.restarts = 0
        self._device = device or devices.preferred(model.sha256)
        self._shares = [0.0] if self._device == devices.CPU else list(devices.SHARES)
        self.stall_seconds = STALL_SECONDS
        self._lock = threading.Lock()
        self._closed = False
        self._failures = 0
        self._reason = _STOPPED
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def placement(self) -> devices.Placement | None:
        """Where the model runs; `None` until `ready` or a request has found it loaded."""
        return self._placement

    def ready(self, cancelled: Callable[[], bool] = never) -> devices.Placement:
        """Wait until the model is loaded, falling back to fewer layers and then the CPU."""
        with self._lock:
            return self._ready(cancelled)

    def complete(self, request: Request, cancelled: Callable[[], bool] = never) -> Completion:
        with self._lock:
            self._ready(cancelled)
            completion: Completion = self._call(request, cancelled)
            self._failures = 0
            return completion

    def forget(self) -> None:
        with self._lock, suppress(ModelFailed):
            if self._closed:
                return
            if self._failures >= MOST_FAILURES:
                self._start()
            elif self._placement:
                self._call(_FORGET, never)
            self._failures = 0

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        with self._lock:
            self._stop()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._placement: devices.Placement | None = None
        self._connection, theirs = context.Pipe()
        arguments = (
            theirs,
            self.model.path,
            self.model.size,
            self._device,
            self._shares[0],
            language.in_use(),
        )
        self._process = context.Process(target=_serve, args=arguments, name="axle model", daemon=True)
        self._process.start()
        theirs.close()

    def _stop(self) -> None:
        self._process.kill()
        self._process.join(5)  # A process stuck in a driver may not even die.
        self._connection.close()

    def _ready(self, cancelled: Callable[[], bool]) -> devices.Placement:
        while not self._closed and self._failures < MOST_FAILURES:
            if self._placement is None:
                with suppress(ModelFailed):
                    self._placement = self._call(None, cancelled)
            elif self._process.is_alive():
                return self._placement
            else:
                self._restart()
        raise ModelFailed(tr(self._reason))

    def _call(self, message: object, cancelled: Callable[[], bool]) -> Any:
        try:
            if message is not None:
                self._connection.send(message)
            answer = self._answer(cancelled, loading=message is None)
        except (EOFError, OSError):
            answer = ModelFailed(_STOPPED)
        if answer == _CANCEL:
            raise Cancelled
        if isinstance(answer, ModelFailed):
            self._reason = str(answer)
            self._restart()
            raise ModelFailed(tr(self._reason))
        return answer

    def _answer(self, cancelled: Callable[[], bool], *, loading: bool) -> object:
        # Counting polls, and not reading a clock, keeps a closed lid from looking like a stall.
        polls, told = 0, False
        while polls * _POLL_SECONDS < self.stall_seconds:
            if not told and cancelled():
                if loading:
                    return _CANCEL
                self._connection.send(_CANCEL)
                told = True
            if not self._connection.poll(_POLL_SECONDS):
                polls += 1
            elif (answer := self._connection.recv()) == _ALIVE:
                polls = 0
            else:
                return answer
        return ModelFailed(tr("The model stopped answering. Close other programs and try again."))

    def _restart(self) -> None:
        self._stop()
        maybe_on_gpu = self._placement is None or self._placement.layers
        if len(self._shares) > 1 and maybe_on_gpu:
            del self._shares[0]
        else:
            self._failures += 1
        if not self._closed and self._failures < MOST_FAILURES:
            self.restarts += 1
            self._start()


def _serve(
    connection: Connection, path: Path, size: int, device: str | None, share: float, host_language: str
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    language.use(host_language)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold a participant's words.
    last = time.monotonic()

    def alive() -> None:
        nonlocal last
        if time.monotonic() - last > 0.25:
            last = time.monotonic()
            with suppress(OSError):
                connection.send(_ALIVE)

    def pulse() -> None:
        alive()
        if connection.poll():
            raise Cancelled

    try:
        from axle_desktop.llm.engine import Engine

        engine = Engine(path, size, device, share, alive)
        connection.send(engine.placement)
        while True:
            message = connection.recv()
            if message == _FORGET:
                engine.forget()
                connection.send(_FORGET)
            elif message != _CANCEL:
                try:
                    connection.send(engine.complete(message, pulse))
                except Cancelled:
                    connection.send(_CANCEL)
    except Exception as error:
        # Only the error's kind leaves this process: its text might quote a participant.
        reason = tr(
            "{name} can't be run ({other_name}). Use another model.",
            name=path.name,
            other_name=type(error).__name__,
        )
        with suppress(OSError):
            connection.send(error if isinstance(error, ModelFailed) else ModelFailed(reason))
