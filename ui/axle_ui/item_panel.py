"""An item as participants see it, wherever it is shown."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from axle_desktop.study.item import Item
from axle_desktop.study.schema import Study
from axle_desktop.workflows import showing
from axle_ui.layouts import clear
from axle_ui.picture import Picture
from axle_ui.player import Player
from axle_ui.widgets import Panel, button, label, row


class ItemPanel(Panel):
    """More can be added to `body`, and goes under the item."""

    played = Signal()
    revealed = Signal()

    def __init__(self, item: Item, study: Study) -> None:
        self._item, self._study, words = item, study, study.text.items
        self._content = Panel(role="plain")
        super().__init__(self._content)
        self.veiled = bool(item.content_warning)
        """Whether the item is still behind its content warning."""
        parts = (
            [
                label(words.content_warning, "quiet"),
                label(item.content_warning, "large"),
                row(button(words.reveal, self.reveal)),
            ]
            if self.veiled
            else self._parts()
        )
        for part in parts:
            self._content.body.addWidget(part)

    def reveal(self) -> None:
        if self.veiled:
            self.veiled = False
            clear(self._content.body)
            for part in self._parts():
                self._content.body.addWidget(part)
                part.show()
            self.revealed.emit()

    def _parts(self) -> Iterator[QWidget]:
        item, words = self._item, self._study.text.items
        if item.context:
            yield Panel(label(words.context, "quiet"), label(item.context), role="tinted")
        if item.text:
            yield label(item.text, "large")
        pixels = showing.picture(self._study, item.image) if item.image else None
        playback = showing.sound(self._study, item.sound) if item.sound else None
        if pixels:
            yield Picture(pixels, item.alt_text, words)
        if playback:
            player = Player(playback, item.alt_text, words)
            player.began.connect(self.played)
            yield player
        if len(item.media) > bool(pixels) + bool(playback):
            yield label(f"[{item.alt_text or ', '.join(item.media.values())}]", "quiet")
