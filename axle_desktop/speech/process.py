"""An object in a process of its own, so that a crash or a stall in native code never ends a session."""

import importlib
import multiprocessing
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from axle_desktop.errors import AxleError
from axle_desktop.language import tr

_STALL_SECONDS, _POLL_SECONDS = 120, 0.5


class SpeechFailed(AxleError):
    def __init__(self) -> None:
        super().__init__(tr("Speech stopped working. Close other programs and try again."))


class Apart:
    """It starts at the first call, and again at the one after a failure. Calls take turns."""

    def __init__(self, kind: str, *arguments: object) -> None:
        """`kind` is a class's dotted name. Only the other process imports it."""
        self._recipe = (kind, arguments)
        self._lock = threading.Lock()
        self._closed = False
        self.process: BaseProcess | None = None

    def call(self, method: str, *arguments: object) -> Any:
        """Raises SpeechFailed."""
        with self._lock:
            with suppress(EOFError, OSError):
                if not self._closed:
                    if self.process is None:
                        self._start()
                    self._connection.send((method, arguments))
                    # Counting polls, and not reading a clock, keeps a closed lid from looking like a stall.
                    for _ in range(round(_STALL_SECONDS / _POLL_SECONDS)):
                        if self._connection.poll(_POLL_SECONDS):
                            return self._connection.recv()
            self._stop()
            raise SpeechFailed

    def close(self) -> None:
        self._closed = True
        if process := self.process:
            process.kill()
        with self._lock:
            self._stop()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        process = context.Process(
            target=_serve, args=(theirs, *self._recipe), name="axle speech", daemon=True
        )
        with theirs:
            process.start()
        self.process = process

    def _stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.kill()
            process.join(5)
            self._connection.close()


def _serve(connection: Connection, kind: str, arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold a participant's voice.
    with suppress(Exception):  # A traceback might quote a participant. The caller sees the pipe close.
        module, _, name = kind.rpartition(".")
        served = getattr(importlib.import_module(module), name)(*arguments)
        while True:
            method, given = connection.recv()
            connection.send(getattr(served, method)(*given))
