"""What the window needs before any vault is open. It imports nothing slow, so the window opens at once."""

import re
from collections.abc import Iterable
from pathlib import Path

from axle_desktop import assets, language, logbook
from axle_desktop.llm import runtime
from axle_desktop.vault import places


def preferences_file() -> Path:
    return assets.home() / "window.ini"


def known_vaults(opened: Iterable[Path]) -> list[Path]:
    """Those opened before, then the app's own. One that is gone counts while backups can bring it back."""
    own = (
        each for each in places.listing((assets.home() / "vaults").resolve()) if each.suffix == places.SUFFIX
    )
    paths = dict.fromkeys([*opened, *(each for each in own if not each.name.startswith("."))])
    return [path for path in paths if path in places.listing(path.parent) or places.backups(path)]


def recovery_name(vault: Path) -> str:
    return places.recovery(vault).name


def explained(message: str) -> str:
    """A message, followed by plain words for the terms in it. Translations use plain words throughout."""
    terms = {
        "vault": "The “vault” is the locked file that holds the study on this computer.",
        "bundle": "A “bundle” is the file that takes sessions to the researcher.",
        "hash": "A “hash” is a file’s fingerprint.",
    }
    plain = [meaning for term, meaning in terms.items() if re.search(rf"\b{term}s?\b", message)]
    return "\n".join([message, *plain]) if language.in_use() == language.ENGLISH else message


def describe(error: BaseException) -> str:
    """Log an error, and return what a person is told of it."""
    return explained(logbook.describe(error))


def runtime_state() -> tuple[str, int | None]:
    """Why no model can run yet, if anything, and how much of a build under way is done."""
    return runtime.obstacle(), runtime.percent_built()
