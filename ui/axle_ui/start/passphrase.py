"""Showing a new vault's passphrase, before there is a vault that needs it."""

from axle_desktop.errors import BadInput
from axle_desktop.workflows import vaults
from axle_ui.widgets import Panel, field, label, line


class NewPassphrase(Panel):
    def __init__(self) -> None:
        self.words = vaults.new_passphrase()
        self._entry = line("Type the words from your note")
        super().__init__(
            label("Your passphrase", "heading"),
            label(self.words, "code"),
            label(
                "Write these six words down, and keep them apart from the computer. They aren’t shown again."
            ),
            field("Type the words from your note", self._entry),
        )

    def confirmed(self) -> str:
        try:
            vaults.require_same_words(self.words, self._entry.text())
        except BadInput:
            self._entry.setFocus()
            raise
        return self.words
