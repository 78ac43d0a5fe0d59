"""Merging in another vault file of the same study, usually one of this vault's own backups."""

from axle_desktop.errors import BadInput
from axle_desktop.exchange.results import FileResult
from axle_desktop.progress import Progress
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.vault import backups, tombstones
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault


def take_in(vault: Vault, source: Vault, result: FileResult, progress: Progress) -> None:
    theirs, ours = source.settings, vault.settings
    if theirs.study_public_key != ours.study_public_key:
        raise BadInput(f"{source.path.name} belongs to another study. Check where it came from.")
    own = theirs.identity == ours.identity
    result.source = "A backup of this vault." if own else f"The vault of {theirs.site}."
    listed = tombstones.read_list(source.path.with_name(backups.WITHDRAWN))
    for tombstone in [*source.tombstones.all(), *(Tombstone(session=each) for each in listed)]:
        result.erased += vault.tombstones.add(tombstone)
    copies = source.sessions.summaries(every_copy=True)
    for done, copy in enumerate(copies):
        progress(f"Merging {source.path.name}", done, len(copies))
        take_session(vault, source, copy, result, own=own)
    take_the_rest(vault, source, result)


def take_session(vault: Vault, source: Vault, copy: Summary, result: FileResult, *, own: bool) -> None:
    lines = source.sessions.lines(copy.copy)
    vault.versions.add(source.versions.get(copy.version))
    result.sessions[vault.merge_session(Session.from_lines(lines), lines, local=own and copy.local)] += 1


def take_the_rest(vault: Vault, source: Vault, result: FileResult) -> None:
    """All but sessions and withdrawals. Nothing that is newer here is undone."""
    theirs, ours = source.settings, vault.settings
    for ledger in source.ledgers.all():
        result.ledgers[vault.ledgers.merge(ledger)] += 1
    vault.desk.merge_refusals(source.desk.refusals())
    if theirs.identity != ours.identity:
        return
    vault.versions.adopt(source.versions.current, theirs.amendment)
    approved, rejected = source.cards.decided(True), source.cards.decided(False)
    if ours.role is Role.LEAD:
        for decision, cards in ((True, approved), (False, rejected)):
            for card in cards:
                vault.cards.decide(card, decision, overrule=False)
    elif theirs.update_number > ours.update_number:
        vault.cards.replace_decisions(approved, [(card.session, card.item) for card in rejected])
    for laptop in source.post.laptops():
        vault.post.meet(laptop)
    vault.post.note_arrivals(source.post.arrivals())
    delivered = source.post.delivered()
    for confirmed in (False, True):
        vault.post.note_delivered(
            (each for each in delivered if delivered[each] == confirmed), confirmed=confirmed
        )
    vault.change(
        update_number=max(theirs.update_number, ours.update_number),
        bundle_number=max(theirs.bundle_number, ours.bundle_number),
    )
