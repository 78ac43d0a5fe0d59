"""Dialogs that keep what was typed when it is refused."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from axle_desktop.errors import BadInput
from axle_ui import dialogs, theme
from axle_ui.widgets import field, label


def ask(parent: QWidget, title: str, parts: list[QWidget], action: str, store: Callable[[], object]) -> bool:
    """Show fields until `store` takes them or the person cancels."""
    said: list[QWidget] = []
    while dialogs.fill_in(parent, title, [*said, *parts], action):
        try:
            store()
        except BadInput as refusal:
            said = [label(str(refusal), "problem")]
            for each in parts:
                each.setParent(None)  # Or it would be deleted with its dialog.
        else:
            return True
    return False


def box(text: str) -> QPlainTextEdit:
    widget = QPlainTextEdit(text, tabChangesFocus=True)
    widget.setFixedHeight(theme.px(96))
    return widget


def chooser(options: Sequence[tuple[str, str]], chosen: str = "") -> QComboBox:
    """Each option is an id and its words."""
    widget = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for name, words in options:
        widget.addItem(words, name)
    widget.setCurrentIndex(max(widget.findData(chosen), 0))
    return widget


def ask_memo(parent: QWidget, memo: str, store: Callable[[str], object]) -> bool:
    typed = box(memo)
    return ask(parent, "Memo", [field("Memo", typed)], "Save", lambda: store(typed.toPlainText()))
