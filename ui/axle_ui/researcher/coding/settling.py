"""The disagreements, side by side."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from axle_desktop.coding.reconciling import Settling
from axle_ui.researcher.coding.bench import Bench
from axle_ui.researcher.coding.screens import Key
from axle_ui.widgets import Card, label, message, say


class SettlingScreen(Bench[Settling]):
    def __init__(self, desk: Settling) -> None:
        self._coders = desk.coding.reconcilers or ()
        self._sides = [(label(), message("quiet")) for _ in self._coders]
        both = QWidget()
        columns = QHBoxLayout(both)
        columns.setContentsMargins(0, 0, 0, 0)
        for key, coder, side in zip("AB", self._coders, self._sides, strict=True):
            card = Card(label(f"{key}   {coder}", "strong"), *side, role="tinted")
            card.body.addStretch()
            columns.addWidget(card, 1)
        takes = {Key.Key_A: "A: Take A’s", Key.Key_B: "B: Take B’s"}
        extra = {key: (text, partial(desk.side_with, side)) for side, (key, text) in enumerate(takes.items())}
        super().__init__(desk, both, extra)
        self.act(lambda: None)

    def draw(self) -> str:
        desk, pair = self.desk, self.desk.pair
        self.draw_decision()
        for coder, given, (codes, memo) in zip(
            self._coders, (pair.first, pair.second), self._sides, strict=True
        ):
            codes.setText(desk.dimension.spell(given))
            note = desk.coding.memo(coder, desk.unit)
            say(memo, note and f"Memo: {note}")
        total, left = len(desk.decisions), len(desk.open)
        state = "Agreed" if pair.agreed else "Disagreement"
        self.status.setText(f"Reconciling  ·  {state}, {desk.at + 1} of {total}  ·  {left} still to settle")
        self.bar.setRange(0, total)
        self.bar.setValue(total - left)
        return "" if left else "Every disagreement is settled and saved. Press Esc to close."
