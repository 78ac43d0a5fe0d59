"""What a merge will change, decided from what is held and what arrives. Nothing here touches a file."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from axle_desktop.files import shown
from axle_desktop.language import tr
from axle_desktop.records.ledger import LedgerName
from axle_desktop.records.log import Lines, Outcome, reconcile
from axle_desktop.study.versions import short
from axle_desktop.vault.contents import Contents, Origin
from axle_desktop.vault.places import is_backup
from axle_desktop.vault.sealed import SealedCopy
from axle_desktop.vault.sessions import precedence
from axle_desktop.vault.settings import Role, Settings

LEAP = 1_000
"""How far a lead vault's numbers jump when it can't know how far they had come."""
_HIGHEST_HEARD = 100_000_000


@dataclass(frozen=True)
class Held:
    """As much of a vault as bears on one file."""

    settings: Settings
    versions: frozenset[str]
    without_media: frozenset[str]
    """The file's versions that have a picture or sound which neither it nor the vault holds."""
    withdrawn: frozenset[str]
    sessions: Mapping[str, list[Lines]]
    ledgers: Mapping[LedgerName, list[Lines]]
    arrivals: list[tuple[str, str]]
    """For the sessions that this file withdraws: each session and a file that brought it."""
    erasable: int
    """How many of those sessions are held."""
    seen: bool
    """The vault wrote this very file, or has merged it before."""


@dataclass
class Plan:
    """The changes that one file makes, and what to say about them."""

    contents: Contents
    sessions: dict[str, list[Lines]] = field(default_factory=dict)
    """All the copies to keep of each session that changes, the one that counts first."""
    sealed: list[SealedCopy] = field(default_factory=list)
    ledgers: dict[LedgerName, list[Lines]] = field(default_factory=dict)
    withdrawn: frozenset[str] = frozenset()
    settings: dict[str, object] = field(default_factory=dict)
    newer_update: bool = False
    """Its cards, and its word on what the lead vault has, replace those held."""
    further_on: bool = False
    """It is a copy of this vault that has made more backups, so its settings are the later ones."""
    own_lead: bool = False
    """It comes from a copy of this lead vault, so its decisions on cards count here."""
    rejections_win: bool = False
    """A card that it rejects is rejected here, even if this copy of the lead vault had approved it."""
    session_outcomes: Counter[Outcome] = field(default_factory=Counter)
    ledger_outcomes: Counter[Outcome] = field(default_factory=Counter)
    erased: int = 0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def adds_work(self) -> bool:
        return bool(self.sessions or self.sealed or self.ledgers or self.erased or "version" in self.settings)


def decide(held: Held, contents: Contents) -> Plan:
    withdrawn = held.withdrawn | {each.session for each in contents.tombstones}
    plan = Plan(contents, withdrawn=withdrawn, erased=held.erasable)
    _decide_sessions(plan, held)
    _decide_sealing(plan, held.settings)
    _decide_ledgers(plan, held)
    _name_files_to_delete(plan, held)
    if held.settings.role is Role.LEAD and not contents.origin.own:
        _keep_numbers_ahead(plan, held)
    elif contents.origin is not Origin.BUNDLE:
        _follow(plan, held)
    if books := contents.bookkeeping:
        _decide_settings(plan, held.settings, books.settings)
    own = contents.origin.own or (contents.sender and contents.sender.public_key == held.settings.public_key)
    plan.own_lead = bool(own) and held.settings.role is Role.LEAD
    # A backup from before files were covered is taken for one that this vault wrote.
    plan.rejections_win = not held.seen and not (contents.format == 1 and is_backup(contents.path))
    return plan


def _decide_sessions(plan: Plan, held: Held) -> None:
    outcomes = plan.session_outcomes
    outcomes[Outcome.REFUSED] += plan.contents.refused_sessions
    for summary in plan.contents.already_held:
        outcomes[Outcome.WITHDRAWN if summary.id in plan.withdrawn else Outcome.ALREADY_HAD] += 1
    for copy in plan.contents.sessions:
        outcome = Outcome.WITHDRAWN
        if copy.id not in plan.withdrawn:
            outcome, keep = reconcile(
                plan.sessions.get(copy.id, held.sessions[copy.id]), copy.lines, precedence
            )
            if outcome is not Outcome.ALREADY_HAD:
                plan.sessions[copy.id] = keep
        outcomes[outcome] += 1
    plan.session_outcomes = +outcomes


def _decide_sealing(plan: Plan, own: Settings) -> None:
    contents = plan.contents
    plan.sealed = [each for each in contents.sealed if each.cover.id not in plan.withdrawn]
    if plan.sealed:
        plan.settings["sealings"] = own.sealings + 1
        plan.session_outcomes[Outcome.NEW] += len(plan.sealed)
    if (contents.seal or plan.sealed) and not own.seal and (own.role is not Role.LEAD or contents.origin.own):
        plan.settings["seal"] = True
        plan.notes += [tr("From now on, this laptop seals each finished session.")] * (
            own.role is Role.LAPTOP
        )


def _decide_ledgers(plan: Plan, held: Held) -> None:
    for ledger in plan.contents.ledgers:
        outcome = Outcome.WITHDRAWN
        if ledger.session not in plan.withdrawn:
            outcome, keep = reconcile(plan.ledgers.get(ledger.name, held.ledgers[ledger.name]), ledger.lines)
            if outcome is not Outcome.ALREADY_HAD:
                plan.ledgers[ledger.name] = keep
        plan.ledger_outcomes[outcome] += 1


def still_holds(file: object) -> str:
    return tr("{file} still holds a withdrawn session. Delete it, and any copies.", file=file)


def _name_files_to_delete(plan: Plan, held: Held) -> None:
    contents, holding = plan.contents, {file for _, file in held.arrivals}
    carried = {each.id for each in contents.sessions} | {each.session for each in contents.ledgers}
    if contents.origin is Origin.BUNDLE and carried & plan.withdrawn:
        holding.add(shown(contents.path.absolute()))
    plan.warnings += map(still_holds, sorted(holding))


def _follow(plan: Plan, held: Held) -> None:
    """Take a later amendment or update from the lead vault, or from a copy of this vault."""
    own, contents, theirs = held.settings, plan.contents, plan.contents.position
    later = theirs.version and (theirs.amendment, theirs.version) > (own.amendment, own.version)
    if later and theirs.version in held.without_media:
        plan.warnings.append(
            tr(
                "Study version {version} isn't in use, since some of its pictures or sounds are missing "
                "here. Ask the researcher for a new kit, and take it in as you would an update.",
                version=short(theirs.version),
            )
        )
    elif later:
        plan.settings |= {"version": theirs.version, "amendment": theirs.amendment}
        if theirs.version != own.version:
            plan.notes.append(
                tr("New sessions now use study version {version}.", version=short(theirs.version))
            )
    # Anyone can make a kit, but an update takes knowing this vault's public key.
    if contents.origin is Origin.UPDATE and contents.signer and not own.lead_signer:
        plan.settings["lead_signer"] = contents.signer
        plan.notes.append(tr("From now on, this vault takes only kits and updates signed as this one is."))
    if theirs.update > own.update_number:
        plan.settings["update_number"] = theirs.update
        plan.newer_update = own.role is not Role.LEAD
    if contents.origin is Origin.KIT and not later:
        plan.notes.append(tr("Its study version isn't newer than this vault's."))
    if contents.origin is Origin.UPDATE and contents.cards:
        plan.notes.append(
            tr("Approved cards: {count}.", count=len(contents.cards.approved))
            if plan.newer_update
            else tr(
                "This vault already has it, or a later one. If the researcher has only just made it, hand"
                " over a bundle and ask for another."
            )
        )


def _keep_numbers_ahead(plan: Plan, held: Held) -> None:
    """No file changes the lead vault's study. But one that is further on shows that it lost some history."""
    own, heard = held.settings, plan.contents.position
    update, amendment = min(heard.update, _HIGHEST_HEARD), min(heard.amendment, _HIGHEST_HEARD)
    lost = update > own.update_number or {each.hash for each in plan.contents.versions} - held.versions
    if update > own.update_number:
        plan.settings["update_number"] = update
    if heard.version == own.version:
        plan.settings["amendment"] = max(amendment, own.amendment)
    elif heard.version and (amendment, heard.version) > (own.amendment, own.version):
        plan.settings["amendment"] = max(amendment, own.amendment) + 1
        _warn_of_lost_amendment(plan, own)
    elif plan.contents.origin is Origin.BUNDLE and not heard.version and lost:
        plan.settings["amendment"] = own.amendment + LEAP
        _warn_of_lost_amendment(plan, own)
    if plan.contents.origin in (Origin.KIT, Origin.UPDATE):
        plan.notes.append(tr("The lead vault's study isn't changed by any file."))


def _warn_of_lost_amendment(plan: Plan, own: Settings) -> None:
    plan.warnings.append(
        tr(
            "{name} is further on than this vault remembers, as happens after a restore. Your next "
            "update puts every laptop on this vault's study version, {version}: check first that it "
            "has your latest changes.",
            name=plan.contents.path.name,
            version=short(own.version),
        )
    )


def _decide_settings(plan: Plan, own: Settings, theirs: Settings) -> None:
    for name in ("bundle_number", "backup_number", "amendment_floor"):
        if getattr(theirs, name) > getattr(own, name):
            plan.settings[name] = getattr(theirs, name)
    if theirs.lead_signer and not own.lead_signer:
        plan.settings["lead_signer"] = theirs.lead_signer
    plan.further_on = plan.contents.origin is Origin.THIS_VAULT and theirs.backup_number > own.backup_number
    if plan.further_on:
        plan.settings |= {
            "second_drive": theirs.second_drive,
            "drive_mark": theirs.drive_mark,
            "drive_withdrawals": theirs.drive_withdrawals,
        }
        left = [own.second_drive] if own.second_drive and own.drive_mark != theirs.drive_mark else []
        plan.settings["earlier_drives"] = sorted({*own.earlier_drives, *theirs.earlier_drives, *left})
