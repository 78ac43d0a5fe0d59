"""Why a vault didn't open. The window offers a different way out for each."""

from pathlib import Path

from axle_desktop.errors import AxleError
from axle_desktop.language import tr


class WrongPassphrase(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            tr(
                "That passphrase doesn't open {name}. Check the words and their order; if they are lost, "
                "the researcher can read them from {name}.recovery with the study key.",
                name=path.name,
            )
        )


class Damaged(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            tr(
                "{name} is damaged or isn't a vault, and was left as it is. Restore it from its backups: "
                "open it in the app, or use `axle restore`.",
                name=path.name,
            )
        )


class InUse(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            tr("{name} is open in another axle window or command. Close that one first.", name=path.name)
        )
