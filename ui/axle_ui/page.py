"""A page of the host's or the researcher's side."""

from PySide6.QtCore import Signal

from axle_desktop.vault.vault import Vault
from axle_ui.layouts import Column
from axle_ui.widgets import label


class Page(Column):
    """Made when it is first chosen, and destroyed when the vault locks."""

    practice_requested = Signal(object)
    """Asks for a practice session of a `Study`, in which nothing is kept."""
    page_requested = Signal(str)
    """Asks to go to the page with this English title."""

    def __init__(self, vault: Vault, title: str, lead_in: str = "", *, width: int = 1_000) -> None:
        super().__init__(width)
        self.vault = vault
        self.setAccessibleName(title)
        self.add(label(title, "title"))
        if lead_in:
            self.add(label(lead_in, "quiet"))

    def refresh(self) -> None:
        """Read the vault again. Called each time that the page comes into view."""

    def may_close(self) -> bool:
        """Called before the vault locks or the app quits. A page with unsaved work asks here."""
        return True

    @property
    def unsaved(self) -> bool:
        """Whether locking the vault now, with nobody there to ask, would lose work."""
        return False
