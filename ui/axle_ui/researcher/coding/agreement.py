"""The card for agreement and reconciling."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from axle_desktop.coding import passes, reconciling
from axle_desktop.coding.state import Coding, Pair
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_ui import dialogs, tasks
from axle_ui.researcher.coding.screens import Screen
from axle_ui.researcher.coding.settling import SettlingScreen
from axle_ui.table import Table
from axle_ui.widgets import Button, Card, button, label, row


def _kappas(pairs: list[Pair]) -> list[tuple[str, ...]]:
    from axle_desktop.coding import kappa  # It brings pandas and SciPy, which coding itself never needs.
    from axle_desktop.report import formats as f

    return [
        (
            each.title,
            f.whole(each.statistics["n"]),
            f.percent(each.statistics["observed"]),
            f.number(each.effects["kappa"].value),
            each.reason or f.interval(each.effects["kappa"]),
        )
        for each in kappa.agreement(pairs)
    ]


class AgreementCard(Card):
    def __init__(
        self, vault: Vault, coding: Coding, changed: Callable[[], None], opener: Callable[[Screen], None]
    ) -> None:
        super().__init__(label("5. Agreement and reconciling", "heading"))
        self._vault, self._coding, self._changed, self._open = vault, coding, changed, opener
        self._choosers = [QComboBox(), QComboBox()]
        self._table = Table("Agreement", ("Construct", "Units", "Alike", "κ", "95% interval"), most_rows=40)
        coders = coding.coders
        if len(coders) < 2:
            self.body.addWidget(label("This opens when two coders’ codes are in this vault.", "quiet"))
            return
        progress = Table("Progress", ("Coder", "Blind pass", "Later pass"))
        progress.fill(
            [(coder, *(self._progress(coder, later) for later in (False, True))) for coder in coders]
        )
        self.body.addWidget(progress)
        for place, (chooser, name) in enumerate(
            zip(self._choosers, ("First coder", "Second coder"), strict=True)
        ):
            chooser.setAccessibleName(name)
            chooser.addItems(coders)
            chooser.setCurrentIndex(place)
            chooser.currentIndexChanged.connect(self._table.hide)
        self.body.addWidget(choice := row(label("Compare", wrap=False), *self._choosers))
        choice.setVisible(len(coders) > 2 and not coding.reconcilers)
        actions = (
            self._reconciling()
            if coding.reconcilers
            else [button("Begin reconciling…", self._begin, "primary")]
        )
        lead = vault.settings.role is Role.LEAD
        self.body.addWidget(row(button("Show agreement", self._show_agreement), *(actions if lead else [])))
        self.body.addWidget(self._table)
        self._table.hide()

    def _progress(self, coder: str, later: bool) -> str:
        return "{} of {} units".format(*passes.progress(self._coding, coder, later=later))

    @property
    def _coders(self) -> tuple[str, str]:
        first, second = (chooser.currentText() for chooser in self._choosers)
        return self._coding.reconcilers or (first, second)

    def _reconciling(self) -> list[Button]:
        coding = self._coding
        pairs = coding.frozen_pairs(coding.decisions())
        left = sum(not coding.reconciled(pair) for pair in pairs)
        self.body.addWidget(
            label(
                f"{' and '.join(self._coders)}: {len(pairs) - left} of {len(coding.decisions())} decisions "
                f"are reconciled, and in the report. Disagreements to settle: {left}."
            )
        )
        actions = []
        if any(not pair.agreed for pair in pairs):
            actions.append(
                button("Settle disagreements", lambda: self._settle(False), "primary" if left else "")
            )
        if waiting := len(reconciling.waiting(coding, self._coders)):
            actions.append(button(f"Take in new decisions ({waiting})…", self._begin))
        if pairs:
            actions.append(button("Go through all decisions", lambda: self._settle(True), "link"))
        return actions

    def _show_agreement(self) -> None:
        coding = self._coding
        pairs = coding.independent_pairs() if coding.reconcilers else coding.live_pairs(self._coders)

        def show(rows: list[tuple[str, ...]]) -> None:
            self._table.fill(rows or [("No unit has been coded by both yet.", "", "", "", "")])
            self._table.show()
            self._table.setFocus()

        tasks.run(self, "Computing κ", lambda _: _kappas(pairs), show, cancellable=False)

    def _begin(self) -> None:
        both, total = len(self._coding.live_pairs(self._coders)), len(self._coding.decisions())
        text = "The independent codes are frozen now, and κ is computed from them. This can’t be undone."
        if both < total:
            text += (
                f" Only {both} of {total} decisions have been made by both coders. The rest can be taken in "
                "later, but won’t count in κ for a dimension that has begun."
            )
        if dialogs.confirm(self, "Freeze the codes and reconcile?", text, "Freeze", danger=both < total):
            reconciling.begin(self._vault, self._coders)
            self._changed()

    def _settle(self, everything: bool) -> None:
        self._open(SettlingScreen(reconciling.Settling(self._vault, self._coding, everything=everything)))
