"""The core of axle, and its public library: what `__all__` lists. Nothing in this package imports Qt."""

import importlib
from typing import TYPE_CHECKING

from axle_desktop.errors import AxleError

if TYPE_CHECKING:
    from axle_desktop.library import Data, Mark, Results, analyse, identifying_details, load

__version__ = "0.2.0"
__all__ = ["AxleError", "Data", "Mark", "Results", "analyse", "identifying_details", "load"]

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> object:
        """Import the library on first use, so that the app's first window doesn't wait for pandas."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.library"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
