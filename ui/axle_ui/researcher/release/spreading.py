"""Asking how far a redaction goes, with what else it would change in view."""

from PySide6.QtWidgets import QWidget

from axle_desktop.release.reviewing import Proposal
from axle_desktop.release.spreading import Reach
from axle_desktop.text import counted
from axle_ui import dialogs
from axle_ui.choices import Choice
from axle_ui.table import Table


def ask_reach(parent: QWidget, proposal: Proposal) -> Reach | None:
    """It asks nothing if no other passage would change. `None` if the reviewer cancels."""
    if not proposal.changes:
        return proposal.widest
    theirs = sum(each.reach is Reach.PERSON for each in proposal.changes)
    wider = {
        Reach.EVERYONE: ("In everyone’s text", len(proposal.changes)),
        Reach.PERSON: ("In this person’s text", theirs),
    }
    options = [
        (reach.name, name, counted(count, "more change"))
        for reach, (name, count) in wider.items()
        if reach.value <= proposal.widest.value
    ]
    choice = Choice("Where?", [*options, (Reach.PASSAGE.name, "In this passage only", "")])
    choice.choose(proposal.widest.name)
    table = Table("What else it would change", ("Person", "Words"), most_rows=6)
    table.fill([(each.candidate.person, each.excerpt) for each in proposal.changes])
    if not dialogs.fill_in(parent, "What else it would change", [table, choice], "Redact"):
        return None
    return Reach[choice.value]
