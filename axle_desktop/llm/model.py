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
    """Which of the model's caches a request uses, so that one task doesn't evict the other's prompt."""

    QUESTION = "question"
    FIT = "fit"
    TACT = "tact"
    STILL = "still"
    SCREEN = "screen"
    KIND = "kind"
    EDIT = "edit"
    MEANING = "meaning"

    @property
    def is_listed(self) -> bool:
        """Whether its examples and case are read as one list, which is quicker than a dialogue.

        In a list a model takes true answers for refusals, so there it only screens for them.
        """
        return self in (Lane.TACT, Lane.STILL, Lane.SCREEN)


CONTEXT = dict.fromkeys(Lane, 1280) | {
    Lane.QUESTION: 3072,
    Lane.FIT: 3072,
    Lane.TACT: 768,
    Lane.STILL: 1536,
    Lane.SCREEN: 1024,
}
"""The tokens that each lane holds: its prompt, a person's text and the reply."""


@dataclass(frozen=True, repr=False)
class Request:
    lane: Lane
    fixed: tuple[Message, ...]
    """The instruction and examples. They hold nobody's words, and stay cached between people."""
    message: str = ""
    """What the model replies to. With neither `choices` nor `max_tokens` it is only read, to be cached."""
    choices: tuple[str, ...] = ()
    """The replies to weigh against each other, instead of writing one."""
    max_tokens: int = 0
    room_for: str = ""
    """The reply may pass `max_tokens` by 1.5 times this text's tokens, which differ by language."""
    until: str = ""
    """Characters that end the reply. If there are any, nothing else does."""
    temperature: float = 0.0
    seed: int = 0
    expected: str = ""
    """Text that the reply is likely to copy from, by which several tokens are guessed at once."""
    copies: float = 0.0
    """If above 0, the reply keeps each word of `expected` that is so likely, against the likeliest.

    One that is less than a fiftieth as likely is never kept.
    """
    opening: str = ""
    """The reply's first words, which the model goes on from."""


@dataclass(frozen=True, repr=False)
class Completion:
    text: str = ""
    whole: bool = True
    """False if the reply was cut off, or the request didn't fit its lane."""
    chances: tuple[float, ...] = ()
    """How likely each of the request's `choices` is. They sum to 1."""
    read: int = 0
    """How many of the prompt's tokens weren't cached."""
    written: int = 0


Complete = Callable[[Request], Completion]


def never() -> bool:
    return False


class Model(Protocol):
    def complete(self, request: Request, cancelled: Callable[[], bool] = never) -> Completion:
        """The model's reply. Raises `ModelFailed`, or `Cancelled` soon after `cancelled()` is true."""
        ...

    def forget(self) -> None:
        """Wipe all but the fixed messages from the caches."""
        ...
