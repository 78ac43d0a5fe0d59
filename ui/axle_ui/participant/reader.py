"""Reading a page aloud, and marking the part that is being read.

It reads what is on show, so any page can be heard. A widget's property `aloud` gives other words for it, and
one with the property `aside` is read only when it is pressed. One that is `underlined` gets no more lines.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QTextFormat
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QLabel,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QTextEdit,
    QWidget,
)
from shiboken6 import isValid

from axle_desktop.errors import AxleError
from axle_desktop.workflows.aloud import Aloud
from axle_desktop.workflows.dictating import Playback
from axle_ui import floor, theme
from axle_ui.layouts import in_order
from axle_ui.offsets import Offsets
from axle_ui.tasks import Task

_OURS = QTextFormat.Property.UserProperty


@dataclass(frozen=True)
class Part:
    widget: QWidget
    words: str
    whole: bool
    """Whether these are all of the widget's words."""


def _words_of(widget: QWidget) -> str:
    if (own := widget.property("aloud")) is not None:
        return str(own)
    if isinstance(widget, QTextEdit):
        return widget.toPlainText()
    if isinstance(widget, QPushButton):
        return widget.accessibleName() or widget.text().replace("&&", "&")
    return widget.text() if isinstance(widget, QLabel) else ""


def _ancestors(widget: QWidget | None) -> Iterator[QWidget]:
    while widget:
        yield widget
        widget = widget.parentWidget()


def _on_show(root: QWidget) -> list[QWidget]:
    inner = root.widget() if isinstance(root, QScrollArea) else root
    return list(in_order(inner.layout() if inner else None))


def _span(whole: str, words: str) -> tuple[int, int]:
    """Where the words aren't found as they are, it is all of the text."""
    return (at, at + len(words)) if (at := whole.find(words)) >= 0 else (0, len(whole))


def _mark(part: Part, on: bool) -> float:
    """Returns how far down its widget the part is, from 0 to 1."""
    widget = part.widget
    if isinstance(widget, QTextEdit):
        marks = [each for each in widget.extraSelections() if not each.format.hasProperty(_OURS)]
        start, end = _span(shown := widget.toPlainText(), part.words)
        mark, offsets = QTextEdit.ExtraSelection(), Offsets(shown)
        mark.cursor = offsets.cursor(widget.document(), start, end)
        beginning = offsets.cursor(widget.document(), start, start)
        down = widget.cursorRect(beginning).top() / max(widget.height(), 1)
        mark.format.setBackground(QColor(theme.colours().amber))
        if not widget.property("underlined"):
            mark.format.setFontUnderline(True)
        mark.format.setProperty(_OURS, True)
        widget.setExtraSelections([*marks, *[mark] * on])
        return min(max(down, 0), 1)
    if isinstance(widget, QLabel) and not part.whole:
        shown = QLabel.text(widget)
        start, end = map(Offsets(shown).position, _span(shown, part.words))
        # Only a selectable label can show a selection. With no focus, nothing can be copied from it.
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByKeyboard)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widget.setSelection(start, (end - start) * on)
        return min(start / max(len(shown), 1), 1)
    widget.setProperty("reading", on)
    widget.style().polish(widget)
    widget.update()
    return 0.5


class Reader(QObject):
    failed = Signal()
    """There is no speaker, or the voice stopped working."""

    def __init__(self, owner: QWidget, aloud: Aloud) -> None:
        super().__init__(owner)
        self.aloud, self._owner = aloud, owner
        self.on = False
        """Whether each page is read as it comes, and each thing as it is pressed."""
        self.part: Part | None = None
        self._root = owner
        self._queue: deque[Part] = deque()
        self._playback: Playback | None = None
        self._ticks = QTimer(self, interval=50)
        self._ticks.timeout.connect(self._poll)
        owner.destroyed.connect(aloud.close)

    @property
    def busy(self) -> bool:
        return bool(self.part or self._playback)

    def read_page(self, root: QWidget, *after: QWidget) -> None:
        """All of a page, and then all of those."""
        self._root = root
        self._read_on(None, (each for holder in after for each in _on_show(holder)))

    def read_from(self, start: QWidget, *first: QWidget) -> None:
        """Those widgets, and then the page from `start` on."""
        self._read_on(start, first=first)

    def read(self, *widgets: QWidget) -> None:
        self.stop()
        floor.take(self, self.stop)
        for widget in widgets:
            pieces = self.aloud.pieces(_words_of(widget))
            self._queue += (Part(widget, each, len(pieces) == 1) for each in pieces)
        self._next()

    def play(self, playback: Playback) -> None:
        self.read()
        self._begin(playback)

    def stop(self) -> None:
        self._queue.clear()
        self._next()

    def _read_on(
        self, start: QWidget | None, after: Iterable[QWidget] = (), first: Iterable[QWidget] = ()
    ) -> None:
        if not (self.on and isValid(self._root)):
            return
        widgets = _on_show(self._root)
        self._watch(widgets)
        asked = set(_ancestors(start))
        rest = widgets[widgets.index(start) :] if start in widgets else widgets
        wanted = (
            each
            for each in rest
            if all(holder in asked for holder in _ancestors(each) if holder.property("aside"))
        )
        self.read(*first, *wanted, *after)

    def _watch(self, widgets: list[QWidget]) -> None:
        for widget in (each for each in widgets if not each.property("watched")):
            widget.setProperty("watched", True)
            if isinstance(widget, QRadioButton | QCheckBox):
                widget.clicked.connect(self._chosen)
            elif isinstance(widget, QTextEdit) and widget.isReadOnly():
                widget.viewport().installEventFilter(self)
            elif isinstance(widget, QLabel):
                widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QWidget):
            self._read_on(watched if isinstance(watched, QLabel) else watched.parentWidget())
        return False

    def _chosen(self) -> None:
        """Say the option again, and go on: after one of several, with the next, or else past them all."""
        option = self.sender()
        if not (self.on and isinstance(option, QAbstractButton) and self._root.isAncestorOf(option)):
            return
        group = option.group().buttons() if option.group() else [option]
        widgets = _on_show(self._root)
        own = [at for at, each in enumerate(widgets) if any(one.isAncestorOf(each) for one in group)]
        if own:
            self.read_from(widgets[min(own[-1] + 1, len(widgets) - 1)], *_on_show(option))

    def _next(self) -> None:
        self._ticks.stop()
        if self._playback:
            self._playback.pause()
        if self.part and isValid(self.part.widget):
            _mark(self.part, False)
        self.part = self._playback = None
        while self._queue and self.part is None:
            part = self._queue.popleft()
            self.part = part if isValid(part.widget) and part.widget.isVisible() else None
        if wanted := self.part:
            Task(
                self._owner,
                lambda _: self.aloud.sound(wanted.words),
                lambda sound: self._made(wanted, sound),
                lambda _: self._fail(),
            )

    def _made(self, part: Part, playback: Playback | None) -> None:
        if part is not self.part:
            return
        if playback is None or not (isValid(part.widget) and part.widget.isVisible()):
            self._next()
            return
        down = _mark(part, True)
        for area in _ancestors(part.widget.parentWidget()):
            if isinstance(area, QScrollArea) and (content := area.widget()):
                place = part.widget.mapTo(content, QPoint(0, round(part.widget.height() * down)))
                area.ensureVisible(place.x(), place.y(), 0, theme.px(80))
        self._begin(playback)

    def _begin(self, playback: Playback) -> None:
        try:
            playback.play()
        except AxleError:
            self._fail()
            return
        self._playback = playback
        self._ticks.start()

    def _poll(self) -> None:
        gone = self.part and not (isValid(self.part.widget) and self.part.widget.isVisible())
        if gone or not (self._playback and self._playback.playing):
            self._next()

    def _fail(self) -> None:
        self.stop()
        self.failed.emit()
