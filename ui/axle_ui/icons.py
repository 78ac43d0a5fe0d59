"""The app's one set of icons: Lucide's, drawn in the theme's colours."""

from functools import cache
from importlib.resources import files
from zipfile import ZipFile

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QAbstractButton

from axle_ui import theme

_DRAWN = 96


@cache
def _drawn(name: str, colour: str) -> QIcon:
    with (files("lucide") / "lucide.zip").open("rb") as packed:
        svg = ZipFile(packed).read(f"{name}.svg").decode()
    for side in ("width", "height"):
        svg = svg.replace(f'{side}="24"', f'{side}="{_DRAWN}"', 1)
    picture = QPixmap()
    picture.loadFromData(svg.replace("currentColor", colour).encode())
    return QIcon(picture)


def icon(name: str, colour: str = "") -> QIcon:
    return _drawn(name, colour or theme.colours().link)


def adorn(widget: QAbstractButton, name: str) -> None:
    """Put an icon before a button's words."""
    widget.setIcon(icon(name, "white" * (widget.property("role") in ("primary", "start"))))
    widget.setIconSize(QSize(theme.px(20), theme.px(20)))
