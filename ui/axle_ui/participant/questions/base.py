"""What a question's widget is given, and what it must provide."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from axle_desktop.study.wording import Wording
from axle_ui.widgets import label


@dataclass(frozen=True)
class Asking:
    """How a question is put to this person on this page."""

    words: Wording
    prompt: str
    decline: str = ""
    """The words by which it can be declined, if it can."""
    note: str = ""
    item_text: str = ""


class Field(QWidget):
    """A question on a page. Fill `body`."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)

    def add_prompt(self, asking: Asking, *hints: str) -> None:
        self.body.addWidget(label(asking.prompt, "strong"))
        if hint := " ".join(filter(None, (*hints, asking.note))):
            self.body.addWidget(label(hint, "quiet"))

    def answers(self) -> dict[str, Any]:
        """By the question's keys, what has been entered: `None` if declined, and empty if nothing yet."""
        raise NotImplementedError

    @property
    def draft(self) -> Any:
        """A JSON value from which `restore` puts back what has been entered."""
        raise NotImplementedError

    def restore(self, draft: Any) -> None:
        raise NotImplementedError
