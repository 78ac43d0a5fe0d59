"""One coder's pass through the units."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from axle_desktop.coding import passes
from axle_desktop.coding.passes import Pass
from axle_ui import theme
from axle_ui.researcher.coding.bench import Bench
from axle_ui.researcher.coding.screens import Action, Key
from axle_ui.widgets import Card, label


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
    def __init__(self, desk: Pass) -> None:
        self.memo = _Memo(
            tabChangesFocus=True, placeholderText="Memo on this unit: press M, and Enter when done"
        )
        self.memo.setAccessibleName("Memo")
        self.memo.setFixedHeight(theme.px(72))
        self._so_far = label("", "quiet")
        under = Card(self._so_far, self.memo, role="plain")
        super().__init__(desk, under, {Key.Key_M: ("M: Memo", self.memo.setFocus)})
        self._unit = desk.unit
        self._saver = QTimer(self, singleShot=True, interval=1_000)
        self._saver.timeout.connect(lambda: self.act(lambda: None))
        self.memo.setPlainText(desk.coding.memo(desk.coder, self._unit))
        self.memo.textChanged.connect(self._saver.start)
        self.memo.finished.connect(lambda: self.act(self.setFocus))
        self.act(lambda: None)

    def _save_memo(self) -> None:
        self._saver.stop()
        self.desk.note(self._unit, self.memo.toPlainText())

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
        own = self.desk.coding.codebook.of(self.desk.unit.kind)
        place = f"  ({own.index(self.desk.dimension) + 1} of {len(own)})" * (len(own) > 1)
        return label(self.desk.dimension.label + place, "heading")

    def draw(self) -> str:
        desk, unit = self.desk, self.desk.unit
        if unit is not self._unit:
            self._unit = unit
            self.memo.setPlainText(desk.coding.memo(desk.coder, unit))
            self._saver.stop()
        self.draw_decision()
        own = desk.coding.codebook.of(unit.kind)
        self._so_far.setText(
            "\n".join(f"{each.label}: {each.spell(desk.chosen(unit, each)) or '…'}" for each in own)
        )
        done, total = passes.progress(desk.coding, desk.coder, later=desk.later)
        place = len({each.id for each, _ in desk.decisions[: desk.at + 1]})
        name = "later" if desk.later else "blind"
        self.status.setText(f"{desk.coder}, {name} pass  ·  Unit {place} of {total}  ·  {done} coded")
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        if lock := desk.lock(unit, desk.dimension):
            return lock
        if done == total:
            return "Every unit in this pass is coded and saved. Press Esc to close."
        return "That was the last unit, but some are still open. Press N." * (
            desk.at == len(desk.decisions) - 1 and bool(desk.chosen(unit, desk.dimension))
        )
