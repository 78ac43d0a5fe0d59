"""Showing a new vault's passphrase, before there is a vault that needs it."""

from PySide6.QtCore import Qt

from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.workflows import vaults
from axle_ui.widgets import Panel, field, label, line


class NewPassphrase(Panel):
    def __init__(self) -> None:
        self.words = vaults.new_passphrase()
        shown = label(self.words, "code")
        self._entry = line(tr("Type it from your note"))
        self.entered = self._entry.returnPressed
        for widget in (shown, self._entry):  # Or else its groups would be read in the wrong order.
            widget.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        super().__init__(
            label(tr("Your passphrase"), "heading"),
            shown,
            label(tr("Write it down, and keep the note apart from the computer. It isn’t shown again.")),
            field(tr("Type it from your note"), self._entry),
        )

    def confirmed(self) -> str:
        try:
            vaults.require_same_words(self.words, self._entry.text())
        except BadInput:
            self._entry.setFocus()
            raise
        return self.words
