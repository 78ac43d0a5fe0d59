"""Approving or rejecting cards, one at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut

from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import approving
from axle_desktop.workflows.approving import Pile, Shown
from axle_ui.choices import Choice
from axle_ui.item_panel import ItemPanel
from axle_ui.layouts import clear
from axle_ui.page import Page
from axle_ui.widgets import Panel, button, label, row


class CardsPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "Participants agreed to have these answers shown to others. Reject any that are abusive or could "
            "identify someone. Approved ones reach the laptops with your next update."
        )
        super().__init__(vault, "Cards", lead_in, width=760)
        self._position = 0
        self._card: Shown | None = None
        self._pile = Choice(
            "Show those that are", [(pile, pile.name.capitalize()) for pile in Pile], across=True
        )
        self._pile.choose(Pile.WAITING)
        self._pile.changed.connect(partial(self._move, None))
        self._counts, self._content = label("", "quiet"), Panel(role="plain")
        actions = {
            "A": ("Approve", partial(self._decide, Pile.APPROVED)),
            "R": ("Reject", partial(self._decide, Pile.REJECTED)),
            "P": ("Previous", partial(self._move, -1)),
            "N": ("Next", partial(self._move, 1)),
        }
        for key, (_, action) in actions.items():
            QShortcut(key, self, action, context=Qt.ShortcutContext.WindowShortcut).setAutoRepeat(False)
        buttons = row(*(button(f"{caption} ({key})", action) for key, (caption, action) in actions.items()))
        self._shown = Panel(buttons, self._content, role="plain")
        self.add(self._pile, self._counts, self._shown)
        self.body.addStretch()

    def refresh(self) -> None:
        self._move(0)

    def _move(self, step: int | None) -> None:
        counts, pile = approving.counts(self.vault), self._pile.value
        self._position = 0 if step is None else max(0, min(self._position + step, counts[pile] - 1))
        self._card = shown = approving.nth(self.vault, pile, self._position)
        totals = ", ".join(f"{count} {each.name.lower()}" for each, count in counts.items())
        self._counts.setText(f"{totals}." + (f" This is number {self._position + 1}." if shown else ""))
        self._shown.setVisible(shown is not None)
        clear(self._content.body)
        if shown:
            panel = ItemPanel(shown.item, shown.study)
            panel.body.addWidget(label(f"{shown.view.label} · {shown.card.site}", "strong"))
            panel.body.addWidget(label(shown.view.reason))
            self._content.body.addWidget(panel)

    def _decide(self, pile: Pile) -> None:
        if self._card:
            approving.decide(self.vault, self._card.card, pile)
            self._move(int(pile is self._pile.value))
