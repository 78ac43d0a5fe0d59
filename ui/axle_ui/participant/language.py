"""The first page of a study in several languages. It has no words but each language's own name."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from axle_desktop import language
from axle_ui import icons, theme
from axle_ui.participant.notices import Notice
from axle_ui.widgets import button


def language_page(codes: Sequence[str], choose: Callable[[str], object]) -> Notice:
    globe = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
    globe.setPixmap(icons.icon("globe").pixmap(theme.px(56)))
    buttons = [button(language.name(code), partial(choose, code), "start") for code in codes]
    for each in buttons:
        each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return Notice("", "", globe, *buttons)
