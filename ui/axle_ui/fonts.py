"""The fonts that come with the app, for what the system's own can't draw."""

from functools import cache

from PySide6 import QtGui

from axle_desktop import display


@cache
def install() -> None:
    for font in display.fonts():
        QtGui.QFontDatabase.addApplicationFont(str(font))
