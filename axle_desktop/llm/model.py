"""The interface to a language model: requests, completions and their errors."""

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
    """Which of the model's two caches a request uses, so that one task doesn't evict the other's prompt."""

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
    """The conversation, ending with a user's message. The oldest pairs are dropped if the context is full."""
    start: str | None = None
    """How the reply begins. With `None` the last message is still being written, and is only read."""
    max_tokens: int = 0
    temperature: float = 0.0
    seed: int = 0
    guide: Guide | None = None
    least_ease: float = 0.0
    """Writing stops if the tokens that the guide allows have less probability than this."""
    expected: str = ""
    """Text that the reply is likely to copy from. It changes the speed, not the reply."""


@dataclass(frozen=True, repr=False)
class Completion:
    text: str = ""
    """What the model wrote after `start`."""
    whole: bool = True
    """Whether the reply ended by itself or where the guide said, and wasn't cut off."""
    read: int = 0
    """How many of the prompt's tokens weren't cached."""
    written: int = 0


def never() -> bool:
    return False


class Model(Protocol):
    def complete(self, request: Request, cancelled: Callable[[], bool] = never) -> Completion:
        """The model's reply. Raises `ModelFailed`, or `Cancelled` soon after `cancelled()` is true."""
        ...

    def forget(self) -> None:
        """Wipe all but the fixed messages from the caches."""
        ...
