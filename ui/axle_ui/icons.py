"""The app's one set of icons: Lucide's, drawn in the theme's colours."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zipimport import zipimporter

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QAbstractButton

from axle_ui import theme

_ENLARGED = {'width="24"': 'width="128"', 'height="24"': 'height="96"', "0 0 24 24": "-4 0 32 24"}
"""Sharp at any text size, and with a margin at each side, since Qt leaves none before a button's words."""


@cache
def archive() -> zipimporter:
    """It lists the archive several times faster than `zipfile` does."""
    package = find_spec("lucide")
    assert package and package.origin
    return zipimporter(str(Path(package.origin).with_name("lucide.zip")))


@cache
def _drawn(name: str, colour: str) -> QIcon:
    svg = archive().get_data(f"{name}.svg").decode()
    for old, new in _ENLARGED.items():
        svg = svg.replace(old, new, 1)
    picture = QPixmap()
    picture.loadFromData(svg.replace("currentColor", colour).encode())
    return QIcon(picture)


def icon(name: str, colour: str = "") -> QIcon:
    return _drawn(name, colour or theme.colours().link)


def size() -> QSize:
    return QSize(theme.px(27), theme.px(20))


def adorn(widget: QAbstractButton, name: str) -> None:
    """Put an icon before a button's words."""
    filled = widget.property("role") in ("primary", "start") or bool(widget.property("live"))
    widget.setIcon(icon(name, "white" * filled))
    widget.setIconSize(size())


def keep_room(widget: QAbstractButton) -> None:
    """Leave a gap for an icon that comes later, so that the words don't move."""
    gap = QPixmap(size())
    gap.fill("transparent")
    widget.setIcon(QIcon(gap))
    widget.setIconSize(size())
