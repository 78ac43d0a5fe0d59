"""Colours and text size. Every pair of text and ground meets WCAG AA, in light and in dark."""

from string import Template
from typing import NamedTuple

from PySide6 import QtCore
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from axle_desktop.assets import RESOURCES

ARGUMENTS = ["axle", "-style", "Fusion"]
"""For the application. Setting the style afterwards would load PySide's wrapper of it, which is slow."""
SCALES = (1.0, 1.25, 1.5, 1.75, 2.0)


class Colours(NamedTuple):
    window: str
    surface: str
    tint: str
    amber: str
    text: str
    quiet: str
    link: str
    danger: str
    accent: str
    edge: str
    rule: str
    focus: str


LIGHT = Colours(
    window="#faf6f0",
    surface="#ffffff",
    tint="#e2f0ec",
    amber="#fcecc8",
    text="#26221e",
    quiet="#5d564e",
    link="#135c54",
    danger="#a12a1c",
    accent="#17665d",
    edge="#8a8177",
    rule="#e6dfd5",
    focus="#b8620a",
)
DARK = Colours(
    window="#1d1b19",
    surface="#292623",
    tint="#233d39",
    amber="#4a3a17",
    text="#f0ece6",
    quiet="#bfb7ad",
    link="#8fd6ca",
    danger="#ffa79a",
    accent="#1f776c",
    edge="#8a8177",
    rule="#423d38",
    focus="#f2b95c",
)


def _app() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def colours() -> Colours:
    return DARK if _app().property("dark") else LIGHT


def scale() -> float:
    return float(_app().property("scale") or 1.0)


def px(size: float) -> int:
    """A length that grows with the text."""
    return round(size * scale())


def apply(*, text_scale: float = 1.0, dark: bool | None = None) -> None:
    """Style the whole app. Without `dark`, it stays light or dark: at first, as the desktop is."""
    app = _app()
    app.setProperty("scale", text_scale)
    app.setProperty("dark", app.palette().window().color().lightnessF() < 0.5 if dark is None else dark)
    shades = colours()
    palette = QPalette(QColor(shades.surface), QColor(shades.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), shades.text),
        ((role.Base, role.ToolTipBase), shades.surface),
        ((role.AlternateBase,), shades.window),
        ((role.PlaceholderText,), shades.quiet),
        ((role.Highlight, role.Accent), shades.accent),
        ((role.HighlightedText,), "#ffffff"),
        ((role.Link,), shades.link),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    sizes = {"small": 12, "hint": 14, "body": 16, "large": 19, "title": 26, "mark": 16}
    values = {name: f"{px(size)}px" for name, size in sizes.items()} | shades._asdict()
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(
        sheet.substitute(values, round=f"{px(16) // 2 + 2}px", icons=(RESOURCES / "icons").as_posix())
    )


def follow_desktop() -> None:
    """Turn dark or light whenever the desktop does."""
    hints, schemes = _app().styleHints(), QtCore.Qt.ColorScheme

    def follow() -> None:
        scheme = hints.colorScheme()
        if scheme != schemes.Unknown and (scheme == schemes.Dark) != (colours() is DARK):
            apply(text_scale=scale(), dark=scheme == schemes.Dark)

    follow()
    hints.colorSchemeChanged.connect(follow)


def resize_text(steps: int) -> None:
    """Make all text larger or smaller, between 100% and 200%."""
    index = min(max(SCALES.index(scale()) + steps, 0), len(SCALES) - 1)
    if SCALES[index] != scale():
        apply(text_scale=SCALES[index])
