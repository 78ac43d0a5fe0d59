"""What the pages before a vault have in common."""

from PySide6.QtCore import Signal

from axle_ui.layouts import Column
from axle_ui.widgets import label


class StartPage(Column):
    opened = Signal(object)
    """Carries the open `Vault`."""
    cancelled = Signal()

    def __init__(self, title: str, lead_in: str = "") -> None:
        super().__init__(680)
        self.setAccessibleName(title)
        self.add(label(title, "title"), *([label(lead_in, "quiet")] if lead_in else []))
