"""A small log of what the app did, for helping a host from far away.

It takes only fixed wording, counts and places in the code. An error's own message may quote a participant,
so it is never written.
"""

import traceback
from contextlib import closing, suppress
from pathlib import Path
from typing import LiteralString

from axle_desktop import assets
from axle_desktop.errors import AxleError
from axle_desktop.language import tr

_LARGEST_FILE = 100_000
_DEEPEST_TRACE = 12


def _path() -> Path:
    return assets.home() / "axle.log"


def _write(line: str) -> None:
    import logging.handlers  # It brings sockets and queues with it, which the first window would wait for.

    with suppress(OSError):  # A full disk must not turn logging into a second failure.
        _path().parent.mkdir(parents=True, exist_ok=True)
        with closing(
            logging.handlers.RotatingFileHandler(_path(), "a", _LARGEST_FILE, 1, "utf-8")
        ) as handler:
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.handleError = lambda record: None  # type: ignore[method-assign]
            handler.emit(logging.makeLogRecord({"msg": line}))


def note(event: LiteralString, **counts: int) -> None:
    _write(" ".join([event, *(f"{name}={int(count)}" for name, count in counts.items())]))


def _places(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)[-_DEEPEST_TRACE:]
    return [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]


def failure(error: BaseException) -> None:
    """Log an error's kind, the system's code for it, and where in the code it was raised."""
    cause = error.__cause__ or error
    code = f" errno={cause.errno}" if isinstance(cause, OSError) else ""
    _write(f"{type(error).__name__}{code} at {' > '.join(_places(error))}")


def describe(error: BaseException) -> str:
    """Log an error, and return what a person is told of it."""
    failure(error)
    if isinstance(error, AxleError):
        return str(error)
    return tr(
        "axle met a fault of its own ({name}). What was saved is safe. Press “Save a file for "
        "help” on the first page, or run `axle diagnose`, and send that file to the researcher.",
        name=type(error).__name__,
    )


def read() -> str:
    """The log, oldest line first."""
    parts = []
    for path in (_path().with_suffix(".log.1"), _path()):
        with suppress(OSError):
            parts.append(path.read_text(encoding="utf-8", errors="replace"))
    return "".join(parts)
