"""What the window remembers between runs: vaults that were opened, and the text size."""

from pathlib import Path

from PySide6.QtCore import QSettings

from axle_desktop.workflows import startup
from axle_ui import theme


def _store() -> QSettings:
    return QSettings(str(startup.preferences_file()), QSettings.Format.IniFormat)


def known_vaults() -> list[Path]:
    """The latest first."""
    listed = _store().value("vaults", [], list)
    return startup.known_vaults(map(Path, listed if isinstance(listed, list) else []))


def remember(vault: Path) -> None:
    _store().setValue("vaults", [str(path) for path in dict.fromkeys([vault, *known_vaults()])])


def text_scale() -> float:
    saved = _store().value("text_scale", 1.0, float)
    return next((scale for scale in theme.SCALES if scale == saved), 1.0)


def save_text_scale() -> None:
    _store().setValue("text_scale", theme.scale())
