"""The button that saves a file for the researcher to help from."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from axle_desktop.language import tr
from axle_ui import dialogs, tasks
from axle_ui.widgets import Button, button

if TYPE_CHECKING:
    from axle_desktop.vault.vault import Vault


def help_button(page: QWidget, vault: "Vault | None" = None, path: Path | None = None) -> Button:
    """For an open `vault`, or the `path` of one that won't open, or the computer alone."""

    def save() -> None:
        from axle_desktop.workflows import diagnosis

        if out := dialogs.save_file(page, tr("Save a file for help"), diagnosis.FILE_NAME):
            told = tr(
                "Send {out} to the researcher in any way you like. It holds no answers and no passphrase.",
                out=out,
            )
            tasks.run(
                page,
                tr("Saving"),
                lambda _: diagnosis.write(out, vault, path),
                lambda _: dialogs.tell(page, tr("The file is saved"), told),
                cancellable=False,
            )

    return button(tr("Save a file for help…"), save, "link")
