"""Questions, messages and file choosers. This is the one place where an error becomes a dialog."""

from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from axle_desktop.errors import Cancelled
from axle_desktop.language import tr
from axle_desktop.workflows import startup
from axle_ui import theme
from axle_ui.layouts import Column
from axle_ui.widgets import button, field, label, line, row

_last_folder = Path.home()


def describe(error: BaseException) -> str:
    """Log an error, and return what a person is told of it."""
    return startup.describe(error)


def _ask(
    parent: QWidget | None, title: str, parts: list[QWidget], action: str, *, cancel: bool, danger: bool
) -> bool:
    dialog = QtWidgets.QDialog(parent)
    dialog.setWindowTitle(title)
    column = Column(2_000)
    column.add(label(title, "heading"), *parts)
    column.body.addStretch()
    buttons = [button(action, dialog.accept, "danger" if danger else "primary")]
    buttons += [button(tr("Cancel"), dialog.reject)] if cancel else []
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(0, 0, 0, 20)
    layout.addWidget(column)
    layout.addWidget(bar := row(*buttons))
    bar.setContentsMargins(24, 0, 24, 0)
    buttons[-1 if danger else 0].setDefault(True)
    if danger and not column.findChildren(QLineEdit):
        buttons[-1].setFocus()
    room = dialog.screen().availableSize() * 0.9
    width = min(theme.px(580), room.width())
    dialog.ensurePolished()
    dialog.resize(width, min(column.body.totalHeightForWidth(width - 48) + theme.px(50) + 80, room.height()))
    try:
        return dialog.exec() == QtWidgets.QDialog.DialogCode.Accepted
    finally:
        dialog.deleteLater()


def tell(parent: QWidget | None, title: str, text: str) -> None:
    _ask(parent, title, [label(text)], tr("OK"), cancel=False, danger=False)


def show_error(parent: QWidget | None, error: BaseException) -> None:
    if not isinstance(error, Cancelled):
        tell(parent, tr("That didn’t work"), describe(error))


def confirm(parent: QWidget, title: str, text: str, action: str, *, danger: bool = False) -> bool:
    return _ask(parent, title, [label(text)], action, cancel=True, danger=danger)


def fill_in(parent: QWidget, title: str, parts: list[QWidget], action: str) -> bool:
    """Show some fields, which the caller reads at once if they were accepted."""
    return _ask(parent, title, parts, action, cancel=True, danger=False)


def ask_text(
    parent: QWidget,
    title: str,
    text: str,
    name: str,
    action: str,
    *,
    secret: bool = False,
    danger: bool = False,
) -> str | None:
    entry = line(name, secret=secret)
    accepted = _ask(parent, title, [label(text), field(name, entry)], action, cancel=True, danger=danger)
    return entry.text() if accepted else None


def _chosen(name: str) -> Path | None:
    """The next chooser opens where this one ended."""
    global _last_folder
    if name:
        _last_folder = Path(name).parent
    return Path(name) if name else None


def open_file(parent: QWidget, title: str, kinds: str = "", *, start: Path | None = None) -> Path | None:
    """`kinds` is a Qt name filter, such as "Kits (*.axlekit)"."""
    name, _ = QtWidgets.QFileDialog.getOpenFileName(parent, title, str(start or _last_folder), kinds)
    return _chosen(name)


def open_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    names, _ = QtWidgets.QFileDialog.getOpenFileNames(parent, title, str(_last_folder), kinds)
    return [*filter(None, map(_chosen, names))]


def save_file(parent: QWidget, title: str, name: str) -> Path | None:
    """Suggests `name`, and keeps its ending."""
    dialog = QtWidgets.QFileDialog(parent, title, str(_last_folder))
    dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    try:
        return _chosen(dialog.selectedFiles()[0]) if dialog.exec() else None
    finally:
        dialog.deleteLater()


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QtWidgets.QFileDialog.getExistingDirectory(parent, title, str(_last_folder)))


def written_to(path: Path, *, on_stick: bool) -> str:
    """What to say of a file or folder that was written and read back."""
    eject = (" " + tr("If that is a stick, eject it before you pull it out.")) * on_stick
    return tr("{name} is in {folder}, and was read back whole.", name=path.name, folder=path.parent) + eject
