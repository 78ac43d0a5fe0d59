"""The panel that leads to reading, and that takes in codes from other software."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from axle_desktop.coding.refi.importing import Imported
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import coding, reading
from axle_ui import dialogs, tasks
from axle_ui.researcher.coding.screens import Screen
from axle_ui.researcher.reading.screen import ReadingScreen
from axle_ui.widgets import Panel, button, label, row


class ReadingPanel(Panel):
    def __init__(
        self,
        vault: Vault,
        overview: coding.Overview,
        who: Callable[[], str],
        opener: Callable[[Screen], None],
    ) -> None:
        """`who` gives the coder's name, asking for it if need be; or nothing if they won't say."""
        self._vault, self._who, self._open = vault, who, opener
        self._practice = QCheckBox("In the practice sessions")
        self._practice.setChecked(overview.sample.practice)
        actions = [button("Read and search", self._read)]
        if overview.role is Role.LEAD:
            actions.append(button("Import codes…", self._import, "link"))
        about = (
            "Search all of the text, make codes and memos as you read, and gather quotations. Codes from "
            "other software can be imported as REFI-QDA."
        )
        super().__init__(
            label("Open coding", "heading"), label(about, "quiet"), row(*actions, self._practice)
        )
        self._practice.setVisible(overview.role is not Role.CODER)

    def _read(self) -> None:
        practice = self._practice.isChecked()
        if coder := self._who():
            tasks.run(
                self,
                "Reading sessions",
                lambda progress: reading.open_room(self._vault, coder, progress, practice=practice),
                lambda room: self._open(ReadingScreen(room, self._read)),
            )

    def _import(self) -> None:
        def tell(done: Imported) -> None:
            dialogs.tell(self, "Codes imported", "\n".join([done.summary, *done.problems]))

        practice = self._practice.isChecked()
        if path := dialogs.open_file(self, "Import codes", "REFI-QDA (*.qdc *.qdpx)"):
            tasks.run(
                self,
                "Importing codes",
                lambda progress: reading.import_codes(self._vault, path, progress, practice=practice),
                tell,
            )
