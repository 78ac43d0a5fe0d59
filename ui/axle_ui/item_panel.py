"""An item as participants see it, wherever it is shown."""

from axle_desktop.study.item import Item
from axle_desktop.study.wording import Items
from axle_ui.widgets import Panel, label


class ItemPanel(Panel):
    def __init__(self, item: Item, words: Items) -> None:
        super().__init__()
        if item.context:
            self.body.addWidget(Panel(label(words.context, "quiet"), label(item.context), role="tinted"))
        self.body.addWidget(label(item.text, "large"))
