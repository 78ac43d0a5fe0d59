"""Counts for the host's home page and `axle status`. They hold no answer, arm or stratum."""

from collections import Counter
from dataclasses import dataclass

from axle_desktop.language import tr
from axle_desktop.records import fieldwork
from axle_desktop.records.log import digest
from axle_desktop.records.session import Status
from axle_desktop.study.design import Topic
from axle_desktop.study.schema import NO_SCENARIO
from axle_desktop.vault import backups, keys
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Tally:
    """The real sessions of one scenario, or of a study that has none."""

    scenario: str
    theme: str
    target: int
    """How many complete sessions this laptop aims for. It is 0 in a vault that counts every site's."""
    counts: Counter[Status]
    offered: bool
    """Whether the current version of the study has this scenario."""

    @property
    def complete(self) -> int:
        return self.counts[Status.COMPLETE]

    @property
    def unfinished(self) -> int:
        return self.counts.total() - self.complete


@dataclass(frozen=True)
class Overview:
    sessions: list[Summary]
    scenarios: list[Tally]
    withdrawn: int
    declined_consent: int
    diverging: int
    to_hand_over: list[Summary]
    """Real sessions with a copy that no bundle has taken in its present state."""
    unconfirmed: list[Summary]
    """Real sessions with a copy that the lead vault hasn't acknowledged."""
    withdrawals_to_hand_over: int
    withdrawals_unconfirmed: int
    warnings: list[str]

    @property
    def practice(self) -> int:
        return sum(session.practice for session in self.sessions)

    @property
    def has_scenarios(self) -> bool:
        """Whether the study or any of its sessions has a scenario."""
        return bool(
            ({each.scenario for each in self.scenarios} | {each.scenario for each in self.sessions})
            - {NO_SCENARIO}
        )


def _tallies(vault: Vault, sessions: list[Summary]) -> list[Tally]:
    study, laptop = vault.study, vault.settings.role is Role.LAPTOP
    counts: dict[str, Counter[Status]] = {name: Counter() for name in study.scenario_ids}
    for session in sessions:
        if not session.practice:
            counts.setdefault(session.scenario, Counter())[session.status] += 1
    tallies = []
    for name, count in counts.items():
        offered = name in study.scenario_ids
        gone = Topic(
            theme=tr("before the study had scenarios")
            if name == NO_SCENARIO
            else tr("no longer in the study")
        )
        topic = study.scenario(name) if offered else gone
        tallies.append(Tally(name, topic.theme, topic.target * laptop, count, offered))
    return tallies


def overview(vault: Vault) -> Overview:
    with vault.transaction():
        copies, tombstones = vault.summaries(every_copy=True), vault.tombstones.all()
        delivered, refusals = vault.post.delivered(), vault.desk.refusals()
    sessions = [copy for copy in copies if copy.counted]
    waiting = {each.id for each in copies if not each.practice and each.digest not in delivered}
    unconfirmed = {each.id for each in copies if not each.practice and not delivered.get(each.digest)}
    real = [tombstone for tombstone in tombstones if not tombstone.practice]
    return Overview(
        sessions=sessions,
        scenarios=_tallies(vault, sessions),
        withdrawn=len(real),
        declined_consent=len(refusals),
        diverging=len({copy.id for copy in copies if not copy.counted}),
        to_hand_over=[each for each in sessions if each.id in waiting],
        unconfirmed=[each for each in sessions if each.id in unconfirmed],
        withdrawals_to_hand_over=sum(tombstone.session not in delivered for tombstone in real),
        withdrawals_unconfirmed=sum(not delivered.get(tombstone.session) for tombstone in real),
        warnings=backups.warnings(vault),
    )


def at_risk(vault: Vault) -> list[str]:
    """What wiping this vault could lose, then what to do first. Empty if the lead vault has it all."""
    if not vault.database.frozen:
        backups.catch_up(vault)
    counts, held, delivered = overview(vault), vault.settings, vault.post.delivered()
    authors = (held.public_key, keys.fingerprint(held.public_key))
    own = [each for each in vault.ledgers.all() if each.author in authors]
    work = [delivered.get(each.digest) for each in own if each.topic not in fieldwork.TOPICS]
    noted = sum(not delivered.get(each.digest) for each in own if each.topic in fieldwork.TOPICS)
    unreadable = sum(not delivered.get(digest(each.lines)) for each in vault.sessions.unreadable())
    risks = {
        tr("Sessions that the researcher hasn't confirmed having"): len(counts.unconfirmed) + unreadable,
        tr("Withdrawals that the researcher hasn't confirmed hearing of"): counts.withdrawals_unconfirmed,
        tr("Notes and payments that the researcher hasn't confirmed having"): noted,
        tr("Lists of codes or decisions that no bundle has taken"): work.count(None),
        tr("Lists of codes or decisions in a bundle, but not confirmed"): work.count(False),
        tr("Damaged copies, which may hold work that couldn't be read"): len(backups.unread(vault)),
    }
    told = [f"{what}: {count}." for what, count in risks.items() if count]
    # A coder's vault gets no updates, so nothing in it is ever acknowledged.
    then = (
        tr("ask the researcher whether it has been merged")
        if held.role is Role.CODER
        else tr("wait for an update")
    )
    return [*told, tr("Hand over a bundle first, and {then}.", then=then)] if told else []
