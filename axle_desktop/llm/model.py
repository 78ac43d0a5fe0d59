"""All that the interviewer knows of a model."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from axle_desktop.errors import AxleError

Message = tuple[str, str]
"""A role (system, user or assistant) and its text."""


class ModelFailed(AxleError):
    """The model died, stalled or can't be loaded."""


class Lane(Enum):
    """Each lane has a cache of its own on the same weights, so work in one doesn't undo the other's."""

    QUESTION = "question"
    NARRATIVE = "narrative"


class Guide(Protocol):
    """Limits what the model writes. It is pickled, and given bytes since a token may split a character."""

    def allows(self, written: bytes) -> bool: ...

    def finished(self, written: bytes) -> bool: ...


@dataclass(frozen=True, repr=False)
class Request:
    lane: Lane
    fixed: tuple[Message, ...]
    """The instruction and examples. They hold nobody's words, and stay cached between people."""
    talk: tuple[Message, ...]
    """Ends with a user's message. The oldest pairs give way if the context is full."""
    start: str | None = None
    """How the reply begins. With `None` the last message is still being written, and is only read."""
    max_tokens: int = 0
    temperature: float = 0.0
    seed: int = 0
    guide: Guide | None = None
    least_ease: float = 0.0
    """Give up at a token where the guide leaves the model less probability than this."""
    expected: str = ""
    """Text that the reply is likely to copy from. It changes the speed, not the reply."""


@dataclass(frozen=True, repr=False)
class Completion:
    text: str = ""
    """What the model wrote after `start`."""
    whole: bool = True
    """It ended by itself or where the guide said, and wasn't cut off."""
    read: int = 0
    """The prompt's tokens that weren't cached."""
    written: int = 0


def never() -> bool:
    return False


class Model(Protocol):
    def complete(self, request: Request, cancelled: Callable[[], bool] = never) -> Completion:
        """Raises `ModelFailed`, or `Cancelled` soon after `cancelled()` is true."""
        ...

    def forget(self) -> None:
        """Wipe all but the fixed messages from the caches."""
        ...
