"""Asking how far a redaction goes, with what else it would change in view."""

from PySide6.QtWidgets import QWidget

from axle_desktop.language import tr, trn
from axle_desktop.release.reviewing import Proposal
from axle_desktop.release.spreading import Reach
from axle_ui import dialogs
from axle_ui.choices import Choice
from axle_ui.table import Table


def ask_reach(parent: QWidget, proposal: Proposal) -> Reach | None:
    """It asks nothing if no other passage would change. `None` if the reviewer cancels."""
    if not proposal.changes:
        return proposal.widest
    theirs = sum(each.reach is Reach.PERSON for each in proposal.changes)
    wider = {
        Reach.EVERYONE: (tr("In everyone’s text"), len(proposal.changes)),
        Reach.PERSON: (tr("In this person’s text"), theirs),
    }
    options = [
        (reach.name, name, trn("{count} more change", "{count} more changes", count))
        for reach, (name, count) in wider.items()
        if reach.value <= proposal.widest.value
    ]
    choice = Choice(tr("Where?"), [*options, (Reach.PASSAGE.name, tr("In this passage only"), "")])
    choice.choose(proposal.widest.name)
    table = Table(tr("What else it would change"), (tr("Person"), tr("Words")), most_rows=6)
    table.fill([(each.candidate.person, each.excerpt) for each in proposal.changes])
    if not dialogs.fill_in(parent, tr("What else it would change"), [table, choice], tr("Redact")):
        return None
    return Reach[choice.value]
