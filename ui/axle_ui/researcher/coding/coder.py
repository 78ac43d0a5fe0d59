"""One coder's pass through the units."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from axle_desktop.workflows.coding import Pass
from axle_ui import theme
from axle_ui.researcher.coding.bench import Bench
from axle_ui.researcher.coding.screens import Action, Key
from axle_ui.widgets import Panel, label


class _Memo(QPlainTextEdit):
    finished = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Key.Key_Return, Key.Key_Enter, Key.Key_Escape) and not shifted:
            self.finished.emit()
        else:
            super().keyPressEvent(event)
        event.setAccepted(event.isAccepted() or event.key() != Key.Key_Tab)  # No key typed here is a command.


class CoderScreen(Bench[Pass]):
    def __init__(self, walk: Pass) -> None:
        self.memo = _Memo(
            tabChangesFocus=True, placeholderText="Memo on this unit: press M, and Enter when done"
        )
        self.memo.setAccessibleName("Memo")
        self.memo.setFixedHeight(theme.px(72))
        self._so_far = label("", "quiet")
        under = Panel(self._so_far, self.memo, role="plain")
        super().__init__(walk, under, {Key.Key_M: ("M: Memo", self.memo.setFocus)})
        self._unit = walk.unit
        self._saver = QTimer(self, singleShot=True, interval=1_000)
        self._saver.timeout.connect(lambda: self.act(lambda: None))
        self.memo.setPlainText(walk.memo(self._unit))
        self.memo.textChanged.connect(self._saver.start)
        self.memo.finished.connect(lambda: self.act(self.setFocus))
        self.act(lambda: None)

    def _save_memo(self) -> None:
        self._saver.stop()
        self.walk.note(self._unit, self.memo.toPlainText())

    def act(self, action: Action) -> None:
        def after_saving() -> object:
            self._save_memo()
            return action()

        super().act(after_saving)

    def may_close(self) -> bool:
        self._save_memo()
        return True

    def hideEvent(self, event: QHideEvent) -> None:
        if self._saver.isActive():
            self._save_memo()

    def heading(self) -> QWidget:
        own = self.walk.dimensions
        place = f"  ({own.index(self.walk.dimension) + 1} of {len(own)})" * (len(own) > 1)
        return label(self.walk.dimension.label + place, "heading")

    def draw(self) -> str:
        walk, unit = self.walk, self.walk.unit
        if unit is not self._unit:
            self._unit = unit
            self.memo.setPlainText(walk.memo(unit))
            self._saver.stop()
        self.draw_decision()
        own = walk.dimensions
        self._so_far.setText(
            "\n".join(f"{each.label}: {each.spell(walk.chosen(unit, each)) or '…'}" for each in own)
        )
        done, total = walk.progress
        name, place = "later" if walk.later else "blind", walk.unit_number
        self.status.setText(f"{walk.coder}, {name} pass  ·  Unit {place} of {total}  ·  {done} coded")
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        if lock := walk.lock(unit, walk.dimension):
            return lock
        if done == total:
            return "Every unit in this pass is coded and saved. Press Esc to close."
        return "That was the last unit, but some are still open. Press N." * (
            walk.at == len(walk.decisions) - 1 and bool(walk.chosen(unit, walk.dimension))
        )
