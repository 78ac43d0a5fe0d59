"""What the pages before a vault have in common."""

from PySide6.QtCore import Signal

from axle_ui.languages import LanguagePicker
from axle_ui.layouts import Column
from axle_ui.widgets import beside, label


class StartPage(Column):
    opened = Signal(object)
    """Carries the open `Vault`."""
    cancelled = Signal()

    def __init__(self, title: str, lead_in: str = "") -> None:
        super().__init__(720)
        self.setAccessibleName(title)
        self.language = LanguagePicker()
        self.add(
            beside(label(title, "title"), self.language), *([label(lead_in, "quiet")] if lead_in else [])
        )
