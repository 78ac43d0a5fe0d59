"""What the window remembers between runs: vaults that were opened, the text size and the language."""

from pathlib import Path

from PySide6.QtCore import QLocale, QSettings

from axle_desktop import language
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


def host_language() -> str:
    """The one that was chosen here, or else the system's if the app has it."""
    wanted = [str(_store().value("language", "")), language.root(QLocale.system().name())]
    return next((code for code in wanted if code in language.offered()), language.ENGLISH)


def save_host_language() -> None:
    _store().setValue("language", language.in_use())
