"""The disagreements, side by side."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from axle_desktop.workflows.coding import Settling
from axle_ui.researcher.coding.bench import Bench
from axle_ui.researcher.coding.screens import Key
from axle_ui.widgets import Panel, label, message, say


class SettlingScreen(Bench[Settling]):
    def __init__(self, walk: Settling) -> None:
        coders = [coder for coder, _, _ in walk.sides[:2]]
        self._sides = [(label(), message("quiet")) for _ in coders]
        both = QWidget()
        columns = QHBoxLayout(both)
        columns.setContentsMargins(0, 0, 0, 0)
        for key, coder, side in zip("AB", coders, self._sides, strict=True):
            panel = Panel(label(f"{key}   {coder}", "strong"), *side, role="tinted")
            panel.body.addStretch()
            columns.addWidget(panel, 1)
        takes = {Key.Key_A: "A: Take A’s", Key.Key_B: "B: Take B’s"}
        extra = {key: (text, partial(walk.side_with, side)) for side, (key, text) in enumerate(takes.items())}
        self._others = message("quiet")
        super().__init__(walk, Panel(both, self._others, role="plain"), extra)
        self.act(lambda: None)

    def draw(self) -> str:
        walk, pair = self.walk, self.walk.pair
        self.draw_decision()
        for (_, given, note), (codes, memo) in zip(walk.sides[:2], self._sides, strict=True):
            codes.setText(walk.dimension.spell(given))
            say(memo, note and f"Memo: {note}")
        others = (
            f"{coder}: {walk.dimension.spell(given)}. {note}".strip() for coder, given, note in walk.sides[2:]
        )
        say(self._others, "\n".join(others))
        total, left = len(walk.decisions), walk.left
        state = "Agreed" if pair.agreed else "Disagreement"
        self.status.setText(f"Reconciling  ·  {state}, {walk.at + 1} of {total}  ·  {left} still to settle")
        self.bar.setRange(0, total)
        self.bar.setValue(total - left)
        return "" if left else "Every disagreement is settled and saved. Press Esc to close."
