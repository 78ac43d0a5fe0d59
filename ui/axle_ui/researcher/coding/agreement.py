"""The panel for agreement and reconciling."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox

from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import coding
from axle_ui import dialogs, tasks
from axle_ui.researcher.coding.screens import Screen
from axle_ui.researcher.coding.settling import SettlingScreen
from axle_ui.table import Table
from axle_ui.widgets import Button, Panel, button, label, row

_KEY = (
    "Krippendorff’s α and Cohen’s κ measure agreement beyond chance: 1 is perfect, and 0 is no better than "
    "chance. The interval is that of κ."
)


class AgreementPanel(Panel):
    def __init__(
        self,
        vault: Vault,
        overview: coding.Overview,
        changed: Callable[[], None],
        opener: Callable[[Screen], None],
    ) -> None:
        super().__init__(label("5. Agreement and reconciling", "heading"))
        self._vault, self._changed, self._open = vault, changed, opener
        self._choosers = [QComboBox(), QComboBox()]
        self._table = Table(
            "Agreement", ("Construct", "Units", "Alike", "α", "κ", "95% interval"), most_rows=40
        )
        coders, self._practice = overview.coders, overview.sample.practice
        self._rounds = Table(
            "Agreement by round",
            ("Round", "Codebook", "Construct", "Units", "Alike", "α", "κ", "95% interval"),
            most_rows=12,
        )
        if overview.sample.rounds > overview.sample.frozen:
            self.body.addWidget(button("Agreement by round", self._show_rounds))
            self.body.addWidget(self._rounds)
            self._rounds.hide()
        if len(coders) < 2:
            self.body.addWidget(label("This opens when two coders’ codes are in this vault.", "quiet"))
            return
        progress = Table("Progress", ("Coder", "Blind pass", "Later pass"))
        progress.fill(
            [
                (coder, *(f"{p.done} of {p.total} units" for p in coding.passes_of(vault, coder)))
                for coder in coders
            ]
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
        so_far = coding.reconciliation(vault, self._coders)
        choice.setVisible(len(coders) > 2 and not so_far.begun)
        actions = (
            self._reconciling(so_far)
            if so_far.begun
            else [button("Begin reconciling…", self._begin, "primary")]
        )
        lead = overview.role is Role.LEAD
        self.body.addWidget(row(button("Show agreement", self._show_agreement), *(actions if lead else [])))
        self.body.addWidget(self._table)
        self.body.addWidget(label(_KEY, "quiet"))
        self._table.hide()

    @property
    def _coders(self) -> tuple[str, str]:
        first, second = (chooser.currentText() for chooser in self._choosers)
        return first, second

    def _reconciling(self, so_far: coding.Reconciliation) -> list[Button]:
        left = so_far.unsettled
        self.body.addWidget(
            label(
                f"{' and '.join(so_far.coders)}: {so_far.frozen - left} of {so_far.total} decisions "
                f"are reconciled, and in the report. Disagreements to settle: {left}."
            )
        )
        actions = []
        if so_far.disagreed:
            actions.append(
                button("Settle disagreements", lambda: self._settle(False), "primary" if left else "")
            )
        if so_far.waiting:
            actions.append(button(f"Take in new decisions ({so_far.waiting})…", self._begin))
        if so_far.frozen:
            actions.append(button("Go through all decisions", lambda: self._settle(True), "link"))
        return actions

    def _show_agreement(self) -> None:
        chosen = self._coders

        def show(rows: Sequence[tuple[str, ...]]) -> None:
            self._table.fill(rows or [("No unit has been coded by both yet.", "", "", "", "", "")])
            self._table.show()
            self._table.setFocus()

        tasks.run(
            self, "Computing κ", lambda _: coding.agreement(self._vault, chosen), show, cancellable=False
        )

    def _show_rounds(self) -> None:
        def show(rows: Sequence[tuple[str, ...]]) -> None:
            self._rounds.fill(rows)
            self._rounds.show()

        tasks.run(
            self,
            "Computing κ",
            lambda _: coding.agreement_by_round(self._vault, practice=self._practice),
            show,
            cancellable=False,
        )

    def _begin(self) -> None:
        so_far = coding.reconciliation(self._vault, self._coders)
        both, total = so_far.made_by_both, so_far.total
        text = "The independent codes are frozen now, and κ is computed from them. This can’t be undone."
        if both < total:
            text += (
                f" Only {both} of {total} decisions have been made by both coders. The rest can be taken in "
                "later, but won’t count in κ for a dimension that has begun."
            )
        if dialogs.confirm(self, "Freeze the codes and reconcile?", text, "Freeze", danger=both < total):
            coding.begin_reconciling(self._vault, self._coders)
            self._changed()

    def _settle(self, everything: bool) -> None:
        self._open(SettlingScreen(coding.start_settling(self._vault, everything=everything)))
