"""A host's desk: today's count, what is still needed, numbers, payments, notes and the retention date."""

import secrets
from collections import Counter
from dataclasses import dataclass
from datetime import date

from axle_desktop import clock
from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.records import entries, fieldwork
from axle_desktop.records.entries import Entry
from axle_desktop.records.fieldwork import Enrolled, Note, Paid, Payment, Target, Targets
from axle_desktop.records.session import Status
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Need:
    """One of this site's targets. It is never by arm."""

    name: str
    complete: int
    target: int


@dataclass(frozen=True)
class Desk:
    today: int
    """The real sessions that were begun here today, and are complete."""
    needs: list[Need]
    payment: str
    """What each person is paid, in words. Empty if nothing."""
    paid: frozenset[str]
    payments: int
    """How many have been made here, to people who withdrew too."""
    numbers: dict[str, str]
    notes: dict[str, list[Note]]
    """By session; the day's are under ""."""
    expired: date | None
    """The study's last day for keeping data, once this computer's clock is past it."""


def same_site(name: str) -> str:
    return " ".join(name.casefold().split())


def targets_of(vault: Vault, site: str) -> list[Target]:
    """The lead's for this site, or else the study's own for each laptop."""
    held = fieldwork.targets(vault.ledgers.all(Targets.topic)) or Targets()
    study, own = vault.study, [each for each in held.cells if same_site(each.site) == same_site(site)]
    usual = (
        Target(site=site, scenario=name, complete=study.scenario(name).target) for name in study.scenario_ids
    )
    return [each for each in own or usual if each.complete]


def money(amount: float, currency: str) -> str:
    return f"{amount:.2f}".removesuffix(".00") + f" {currency}"


def payments(vault: Vault) -> list[Payment]:
    """Each once, although both sides of a forked ledger may hold it."""
    return list(
        {each.token: each for _, each in entries.read(vault.ledgers.all(Payment.topic), Payment)}.values()
    )


def desk(vault: Vault) -> Desk:
    held, settings, today = vault.settings, vault.study.design.fieldwork, clock.now().date()
    done = [
        each
        for each in vault.summaries()
        if each.local and not each.practice and each.status is Status.COMPLETE
    ]
    entered = fieldwork.enrolled(vault.ledgers.all(Enrolled.topic))
    notes: dict[str, list[Note]] = {}
    for session, note in dict.fromkeys(entries.read(vault.ledgers.all(Note.topic), Note)):
        notes.setdefault(session, []).append(note)
    return Desk(
        today=sum(each.began.startswith(today.isoformat()) for each in done),
        needs=_needs(vault, done, entered),
        payment=money(settings.payment, settings.currency) if settings.payment else "",
        paid=frozenset(session for session, mark in _marks(vault).items() if mark.paid),
        payments=sum(each.count for each in payments(vault) if each.site == held.site),
        numbers={session: each.number for session, each in entered.items()},
        notes=notes,
        expired=settings.last_day if settings.last_day and settings.last_day < today else None,
    )


def _needs(vault: Vault, done: list[Summary], entered: dict[str, Enrolled]) -> list[Need]:
    """A group counts only where the host entered it, or else a count would give away a private answer."""
    study, wanted = vault.study, targets_of(vault, vault.settings.site)
    counts = Counter((each.scenario, "") for each in done)
    for each in done if any(target.stratum for target in wanted) else ():
        session = vault.sessions.get(each.id)
        if stratum := session.start.stratum if session else entered.get(each.id, Enrolled()).stratum:
            counts[each.scenario, stratum] += 1
    themes = {each.id: f"{each.id}: {each.theme}" for each in study.design.scenarios}
    groups = {each.id: each.label for each in study.design.strata}
    return [
        Need(
            " · ".join(filter(None, (themes.get(each.scenario), groups.get(each.stratum)))),
            counts[each.scenario, each.stratum],
            each.complete,
        )
        for each in wanted
        if each.scenario in study.scenario_ids and each.stratum in ("", *groups)
    ]


def record(vault: Vault, session: str, entry: Entry) -> None:
    vault.ledgers.append(entry.topic, vault.settings.public_key, session, entry.model_dump(mode="json"))


def free_number(vault: Vault, typed: str, session: str = "") -> str:
    """A participant number that no other session here has, or none."""
    number = " ".join(typed.split())
    if number and not (len(number) <= fieldwork.LONGEST_NUMBER and fieldwork.same_number(number)):
        raise BadInput(
            tr("A participant number has 1 to {count} letters and digits.", count=fieldwork.LONGEST_NUMBER)
        )
    others = fieldwork.enrolled(vault.ledgers.all(Enrolled.topic)) if number else {}
    taken = {fieldwork.same_number(each.number) for name, each in others.items() if name != session}
    if fieldwork.same_number(number) in taken:
        raise BadInput(tr("Another session has the number {number}. Check the list.", number=number))
    return number


def renumber(vault: Vault, session: str, typed: str) -> None:
    held = fieldwork.enrolled(vault.ledgers.all(Enrolled.topic)).get(session)
    number, stratum = free_number(vault, typed, session), held.stratum if held else ""
    record(vault, session, Enrolled(number=number, stratum=stratum, revision=entries.after(held)))


def _marks(vault: Vault) -> dict[str, Paid]:
    return entries.standing(entries.read(vault.ledgers.all(Paid.topic), Paid))


def pay(vault: Vault, session: str = "", *, paid: bool = True) -> None:
    """Record a payment, or take one back. Without a session, it is to someone whose answers are erased."""
    settings = vault.study.design.fieldwork
    with vault.transaction():
        if session:
            held = _marks(vault).get(session)
            if paid == bool(held and held.paid):
                return
            record(vault, session, Paid(paid=paid, revision=entries.after(held)))
        made = Payment(
            token=secrets.token_hex(8),
            site=vault.settings.site,
            amount=settings.payment,
            currency=settings.currency,
            count=1 if paid else -1,
        )
        record(vault, "", made)


def add_note(vault: Vault, text: str, session: str = "") -> None:
    """On a session, or else on the day."""
    if not 0 < len(text := text.strip()) <= fieldwork.LONGEST_NOTE:
        raise BadInput(tr("A note has 1 to {count} characters.", count=fieldwork.LONGEST_NOTE))
    record(vault, session, Note(site=vault.settings.site, day=clock.now().date().isoformat(), text=text))
