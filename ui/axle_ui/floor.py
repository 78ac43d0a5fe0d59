"""One sound at a time, so that the microphone never takes the laptop's voice for the person's."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from shiboken6 import isValid

_holder: list[tuple[QObject, Callable[[], object]]] = []


def take(owner: QObject, stop: Callable[[], object]) -> None:
    """Stop whatever else is playing or recording. `stop` is called when something else begins."""
    for other, stop_other in _holder:
        if other is not owner and isValid(other):
            stop_other()
    _holder[:] = [(owner, stop)]
