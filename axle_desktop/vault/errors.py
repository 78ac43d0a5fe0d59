"""Why a vault didn't open. The window offers a different way out for each."""

from pathlib import Path

from axle_desktop.errors import AxleError


class WrongPassphrase(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"That passphrase doesn't open {path.name}. Check the words and their order; if they are lost, "
            f"the researcher can read them from {path.name}.recovery with the study key."
        )


class Damaged(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.name} is damaged or isn't a vault, and was left as it is. "
            "Restore it from its backups: open it in the app, or use `axle restore`."
        )


class InUse(AxleError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} is open in another axle window or command. Close that one first.")
