"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (step, done, total); a total of 0 is unknown. It may raise `Cancelled`."""


def silent(step: str, done: int, total: int) -> None:
    """Report to nobody."""
