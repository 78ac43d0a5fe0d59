"""Marking what may identify someone in one text, and getting the models that do it."""

from axle_desktop.language import tr
from axle_desktop.llm.catalogue import size_in_words
from axle_desktop.release.marking import weights
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.weights import NAME, add, are_in, download, home, installed

__all__ = ["NAME", "add", "are_in", "download", "home", "installed"]


def size() -> str:
    """Of the models' download."""
    return size_in_words(sum(pin.size for pin in weights.pins()))


def note() -> str:
    licences = ", ".join(pin.licence for pin in weights.pins())
    return tr("{licences}. Marks what may identify someone, before a release.", licences=licences)


def weaker() -> str:
    """What to say while the models aren't here."""
    return (
        "The marking models aren’t on this computer, so marking is much weaker: it misses jobs, legal "
        "status, and most names in small letters or other scripts."
    )


def marks(finder: Finder, text: str) -> list[Mark]:
    """The marks that a review shows once the models, if they are here, have read the text."""
    from axle_desktop.release.marking import reading  # It brings NumPy.

    return finder.marks(text, reading.read(text) if installed() else None)
