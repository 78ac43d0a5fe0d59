"""Merging one file's contents into a vault: check them, decide what changes, and write that once."""

from dataclasses import replace

from axle_desktop import files
from axle_desktop.language import tr
from axle_desktop.progress import Progress, silent
from axle_desktop.records.cards import Card
from axle_desktop.records.log import digest
from axle_desktop.records.session import Session, Status
from axle_desktop.records.validity import fault
from axle_desktop.study.schema import Study
from axle_desktop.vault.contents import Contents, Copy, Origin
from axle_desktop.vault.deciding import Held, Plan, decide
from axle_desktop.vault.sessions import Unreadable, parse
from axle_desktop.vault.store import Store


def merge(store: Store, contents: Contents, progress: Progress = silent) -> Plan:
    """All of it goes in, apart from the records that the plan lists as rejected; or else none does."""
    contents = check(contents, progress)
    with store.transaction():
        plan = decide(_held(store, contents), contents)
        _write(store, plan, progress)
    return plan


def preview(store: Store, contents: Contents, progress: Progress = silent) -> Plan:
    """What merging would do. Nothing is changed."""
    contents = check(contents, progress)
    with store.transaction():
        return decide(_held(store, contents), contents)


def check(contents: Contents, progress: Progress = silent) -> Contents:
    """The contents without the sessions that are unsound, and with the reason for each."""
    studies = {version.hash: version.study for version in contents.versions}
    sound, rejected, unreadable = [], list(contents.rejected), list(contents.unreadable)
    real, complete = set(), set()
    for number, copy in enumerate(contents.sessions, 1):
        progress(tr("Checking {name}", name=contents.path.name), number, len(contents.sessions))
        try:
            session = _sound(copy, studies, contents.origin)
        except ValueError as error:
            rejected.append((f"Session {number}", str(error)))
            if contents.origin.own:  # The backup may be deleted one day, so its words are kept here.
                unreadable.append(Unreadable(copy.id, copy.lines))
            continue
        sound.append(copy)
        if not session.start.practice:
            real.add(copy.id)
            complete |= {copy.id} if session.status is Status.COMPLETE else set()
    return replace(
        contents,
        sessions=sound,
        unreadable=unreadable,
        rejected=rejected,
        refused_sessions=contents.refused_sessions + len(contents.sessions) - len(sound),
        sender=contents.sender and replace(contents.sender, sessions=len(real), complete=len(complete)),
    )


def _sound(copy: Copy, studies: dict[str, Study], origin: Origin) -> Session:
    """Raises ValueError with a reason that quotes nothing from the session."""
    session = parse(copy.lines)
    if (session.id, digest(copy.lines)) != (copy.id, copy.digest):
        raise ValueError("it doesn't match its id or hash")
    if session.start.study_version not in studies:
        raise ValueError("its study version isn't in the file")
    if origin is Origin.BUNDLE and (problem := fault(session, studies[session.start.study_version])):
        raise ValueError(problem)
    return session


def _held(store: Store, contents: Contents) -> Held:
    withdrawn = store.tombstones.ids()
    leaving = {each.session for each in contents.tombstones} - withdrawn
    return Held(
        settings=store.settings,
        versions=frozenset(store.versions.hashes()),
        without_media=frozenset(
            each.hash
            for each in contents.versions
            if not all(map(each.study.source, store.versions.lacking(each)))
        ),
        withdrawn=withdrawn,
        sessions={copy.id: store.sessions.copies(copy.id) for copy in contents.sessions},
        ledgers={ledger.name: store.ledgers.copies(ledger.name) for ledger in contents.ledgers},
        arrivals=[each for each in store.post.arrivals() if each[0] in leaving] if leaving else [],
        erasable=sum(bool(store.sessions.copies(each) or store.sealed.copies(each)) for each in leaving),
        seen=contents.stamp in store.post.covered(),
    )


def _write(store: Store, plan: Plan, progress: Progress) -> None:
    contents = plan.contents
    for version in contents.versions:
        store.versions.add(version)
    for tombstone in contents.tombstones:
        store.tombstones.add(tombstone)
    for copy in contents.sessions:
        if copy.id in plan.withdrawn:
            store.tombstones.add(store.tombstones.of(Session.from_lines(copy.lines)))
    for done, (session_id, copies) in enumerate(plan.sessions.items()):
        progress(tr("Merging {name}", name=contents.path.name), done, len(plan.sessions))
        store.sessions.replace(session_id, copies)
    store.sealed.supersede(
        (each.id, each.mark) for each in contents.sessions if each.mark and each.id not in plan.withdrawn
    )
    for sealed in plan.sealed:
        ours = sealed.cover.local and contents.origin is Origin.THIS_VAULT
        store.sealed.put(replace(sealed, cover=sealed.cover.model_copy(update={"local": ours})))
    if contents.origin is Origin.THIS_VAULT:
        local = [each.id for each in contents.sessions if each.local]
        store.sessions.make_local([*local, *(each.id for each in contents.already_held if each.local)])
    store.sessions.keep_aside(each for each in contents.unreadable if each.session not in plan.withdrawn)
    for name, copies in plan.ledgers.items():
        store.ledgers.replace(name, copies)
    store.desk.merge_refusals(contents.refusals)
    if plan.newer_update and contents.coverage:
        store.desk.save_coverage(contents.coverage)
    _write_cards(store, plan)
    _write_bookkeeping(store, plan)
    store.change(**plan.settings)


def _write_cards(store: Store, plan: Plan) -> None:
    cards = plan.contents.cards
    if cards and plan.newer_update:
        store.cards.replace_decisions(cards.approved, [(card.session, card.item) for card in cards.rejected])
    elif cards and plan.own_lead:
        for rejected in cards.rejected:
            if isinstance(rejected, Card):
                store.cards.decide(rejected, False, overrule=plan.rejections_win)
        for card in cards.approved:
            store.cards.decide(card, True, overrule=False)


def _write_bookkeeping(store: Store, plan: Plan) -> None:
    contents, post = plan.contents, store.post
    arrivals: list[tuple[str, str]] = []
    if books := contents.bookkeeping:
        for laptop in books.laptops:
            post.meet(laptop)
            if plan.further_on or (laptop.retired and plan.rejections_win):
                post.retire(laptop, laptop.retired)
            if plan.further_on:
                post.confirm(laptop, laptop.confirmed)
        post.note_written(books.delivered)
        arrivals += books.arrivals
    if sender := contents.sender:
        if sender.public_key != store.settings.public_key:
            post.meet(sender)
        carried = {each.id for each in contents.sessions} | {each.session for each in contents.ledgers}
        arrivals += [(each, files.shown(contents.path.absolute())) for each in carried - {""}]
    post.note_arrivals(each for each in arrivals if each[0] not in plan.withdrawn)
    if plan.newer_update and contents.arrived is not None:
        post.acknowledge(contents.arrived)
    if contents.stamp and (contents.origin.own or not contents.rejected):
        post.cover(contents.stamp, contents.clean_of)
