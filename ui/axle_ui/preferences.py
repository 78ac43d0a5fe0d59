"""What the window remembers between runs: vaults that were opened, and the text size."""

from pathlib import Path

from PySide6.QtCore import QSettings

from axle_desktop import assets
from axle_desktop.vault import places
from axle_ui import theme


def _store() -> QSettings:
    return QSettings(str(assets.home() / "window.ini"), QSettings.Format.IniFormat)


def known_vaults() -> list[Path]:
    """The latest first. One whose file is gone is still listed while its backups can bring it back."""
    listed = _store().value("vaults", [], list)
    opened = map(Path, listed if isinstance(listed, list) else [])
    paths = dict.fromkeys([*opened, *sorted((assets.home() / "vaults").resolve().glob("*.axle"))])
    return [path for path in paths if path.is_file() or places.backups(path)]


def remember(vault: Path) -> None:
    _store().setValue("vaults", [str(path) for path in dict.fromkeys([vault, *known_vaults()])])


def text_scale() -> float:
    saved = _store().value("text_scale", 1.0, float)
    return next((scale for scale in theme.SCALES if scale == saved), 1.0)


def save_text_scale() -> None:
    _store().setValue("text_scale", theme.scale())
