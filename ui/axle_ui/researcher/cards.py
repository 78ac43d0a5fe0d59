"""Approving or rejecting rationales for disagreement cards, one at a time."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut

from axle_desktop.records.cards import Card as Rationale
from axle_desktop.records.cards import post_key
from axle_desktop.vault.vault import Vault
from axle_ui.choices import Choice
from axle_ui.page import Page
from axle_ui.widgets import Card, button, label, row

_PILES = {"waiting": None, "approved": True, "rejected": False}


class CardsPage(Page):
    def __init__(self, vault: Vault) -> None:
        lead_in = (
            "These rationales’ authors agreed to have them shown to other participants. Reject any "
            "that are abusive "
            "or could identify someone. Approved ones reach the laptops with your next update."
        )
        super().__init__(vault, "Cards", lead_in, width=760)
        self._position = 0
        self._card: Rationale | None = None
        self._pile = Choice(
            "Show those that are", [(name, name.capitalize()) for name in _PILES], across=True
        )
        self._pile.choose("waiting")
        self._pile.changed.connect(partial(self._move, None))
        self._counts, self._post, self._about, self._text = (
            label("", "quiet"),
            label("", "large"),
            label("", "strong"),
            label(),
        )
        actions = {
            "A": ("Approve", partial(self._decide, True)),
            "R": ("Reject", partial(self._decide, False)),
            "P": ("Previous", partial(self._move, -1)),
            "N": ("Next", partial(self._move, 1)),
        }
        for key, (_, action) in actions.items():
            QShortcut(key, self, action, context=Qt.ShortcutContext.WindowShortcut).setAutoRepeat(False)
        buttons = row(*(button(f"{caption} ({key})", action) for key, (caption, action) in actions.items()))
        self._shown = Card(buttons, Card(self._post, self._about, self._text), role="plain")
        self.add(self._pile, self._counts, self._shown)
        self.body.addStretch()

    def refresh(self) -> None:
        studies = (version.study for version in self.vault.versions.all())
        self._posts = {post_key(item, study): (item, study) for study in studies for item in study.items}
        self._move(0)

    def _move(self, step: int | None) -> None:
        counts, decision = self.vault.cards.counts(), _PILES[self._pile.value]
        self._position = 0 if step is None else max(0, min(self._position + step, counts[decision] - 1))
        self._card = card = self.vault.cards.nth(decision, self._position)
        totals = ", ".join(f"{counts[value]} {name}" for name, value in _PILES.items())
        self._counts.setText(f"{totals}." + (f" This is number {self._position + 1}." if card else ""))
        self._shown.setVisible(card is not None)
        if card:
            item, study = self._posts[card.post]
            self._post.setText(item.text)
            self._about.setText(f"{study.design.harm[card.harm - 1].label} · {card.site}")
            self._text.setText(card.rationale)

    def _decide(self, decision: bool) -> None:
        if self._card:
            self.vault.cards.decide(self._card, decision)
            self._move(int(decision is _PILES[self._pile.value]))
