"""Sealing a laptop's sessions, so that its passphrase no longer opens them; and opening them again."""

import json
from contextlib import suppress

from axle_desktop import logbook
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.language import tr
from axle_desktop.records.cards import cards_of
from axle_desktop.records.log import Lines, digest
from axle_desktop.records.session import Session, Status
from axle_desktop.vault import keys, migrations
from axle_desktop.vault.database import Database
from axle_desktop.vault.sealed import Cover, SealedCopy, decrypted, encrypted
from axle_desktop.vault.sessions import delete_copies, parse
from axle_desktop.vault.store import Store


def due(store: Store) -> dict[str, bool]:
    """The readable sessions that `seal` must look at, each with whether it began here."""
    if not store.settings.seals:
        return {}
    sealed = store.sealed.ids()
    readable = store.sessions.summaries()
    return {each.id: each.local for each in readable if each.status is not Status.OPEN or each.id in sealed}


def seal(store: Store) -> None:
    """Seal each session that is over or waits for another sitting. Backing up then erases what is left."""
    for session_id, local in due(store).items():
        with store.transaction():
            _seal_session(store, session_id, local)


def _seal_session(store: Store, session_id: str, local: bool) -> None:
    copies = store.sessions.copies(session_id)
    covers = [each.cover for each in store.sealed.copies(session_id)]
    continued = [each for each in covers if any(each.begins(lines) for lines in copies)]
    if len(continued) == len(covers) and Session.from_lines(copies[0]).status is Status.OPEN:
        store.sealed.supersede((session_id, each.mark) for each in continued)
        return
    earlier = store.sealed.superseded(session_id) | {each.mark for each in continued}
    for lines in copies:
        sealed, check = _sealed(store, lines, local, tuple(sorted(earlier - set(map(digest, copies)))))
        store.sealed.put(sealed)
        for stored in store.sealed.copies(session_id):
            if stored.cover.mark == sealed.cover.mark and not _holds(stored, check, lines):
                raise AxleError(tr("A session didn't read back as it was sealed, so it was left readable."))
    with store.transaction() as connection:
        delete_copies(connection, session_id)
    store.desk.drop_drafts(session_id)
    store.change(needs_scrub=True, sealings=store.settings.sealings + 1)
    logbook.note("sealed a session", copies=len(copies))


def _holds(copy: SealedCopy, identity: str, lines: Lines) -> bool:
    with suppress(ValueError):
        return copy.lines(identity) == lines
    return False


def _sealed(store: Store, lines: Lines, local: bool, supersedes: tuple[str, ...]) -> tuple[SealedCopy, str]:
    """The sealed copy, and a second key that opens it, by which it is checked.

    That key follows from the participant's code if they may come back. Otherwise it is thrown away.
    """
    session = Session.from_lines(lines)
    start, study = session.start, store.versions.get(session.start.study_version).study
    over = session.status in (Status.COMPLETE, Status.STOPPED)
    second = keys.new_identity() if over else keys.identity_from(start.receipt)
    cover = Cover(
        digest=digest(lines),
        length=len(lines),
        supersedes=supersedes,
        local=local,
        version=start.study_version,
        site=start.site,
        status=session.status,
        began=start.at,
        flags=session.flags,
        allocation=store.tombstones.of(session),
        items=session.covered if study.design.labelling.per_person else (),
        cards=() if store.study.design.options.approved_cards_only else tuple(cards_of(session, study)),
    )
    content = encrypted(lines, [store.settings.study_public_key, keys.public_key(second)])
    drafts = (
        b"" if over else encrypted([json.dumps(store.desk.drafts(session.id))], [keys.public_key(second)])
    )
    return SealedCopy(cover, content, drafts), second


def reopen(store: Store, copy: SealedCopy, receipt: str) -> None:
    """Make an unfinished session readable again, for its participant. Call it in a transaction."""
    identity = keys.identity_from(receipt)
    try:
        lines, drafts = copy.lines(identity), json.loads(decrypted(copy.drafts, identity)[0])
    except ValueError:
        raise BadInput(tr("That session is over, and can't be continued.")) from None
    store.sealed.supersede([(copy.cover.id, copy.cover.mark)])
    store.sessions.put(parse(lines), lines, local=True)
    for page, content in drafts.items():
        store.desk.save_draft(copy.cover.id, page, content)


def seal_in(backup: Database, store: Store) -> None:
    """In a backup that the vault covers, put the vault's sealed copies in place of the readable ones."""
    if not (sealed := store.sealed.ids()):
        return
    migrations.upgrade(backup)
    copy = Store(backup)
    with copy.transaction() as connection:
        for session_id in sealed & {each.id for each in copy.sessions.summaries()}:
            for each in store.sealed.copies(session_id):
                copy.versions.add(store.versions.get(each.cover.version))
                copy.sealed.put(each)
            delete_copies(connection, session_id)
            copy.desk.drop_drafts(session_id)
        copy.change(seal=True)


def unsealed(store: Store, study_key: str) -> Store:
    """A copy in memory in which every session can be read. The file stays sealed."""
    if keys.public_key(study_key) != store.settings.study_public_key:
        raise BadInput(
            tr(
                "That key belongs to another study than {name}. Choose this study's key.",
                name=store.path.name,
            )
        )
    copy = Store.peek(store.path, store.database.key, in_memory=True)
    with copy.transaction():
        for session_id in copy.sealed.ids():
            for each in copy.sealed.copies(session_id):
                try:
                    lines = each.lines(study_key)
                    copy.sessions.put(parse(lines), lines, local=each.cover.local)
                except ValueError:
                    raise BadInput(
                        tr(
                            "A sealed session in {name} is damaged. Merge a bundle into the lead vault, "
                            "which takes "
                            "all the others.",
                            name=store.path.name,
                        )
                    ) from None
                copy.sealed.take_out(each)
        copy.change(seal=False)
    return copy
