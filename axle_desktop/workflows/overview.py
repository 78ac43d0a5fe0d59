"""Counts for the host's home page and `axle status`. They hold no answer, arm or stratum."""

from collections import Counter
from dataclasses import dataclass

from axle_desktop.records.session import Status
from axle_desktop.study.design import Scenario
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.vault import Vault


@dataclass(frozen=True)
class Tally:
    scenario: str
    theme: str
    target: int
    counts: Counter[Status]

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
    delivered: dict[str, bool]
    withdrawals_to_hand_over: int

    @property
    def practice(self) -> int:
        return sum(session.practice for session in self.sessions)

    @property
    def to_hand_over(self) -> list[Summary]:
        """Real sessions that no bundle has taken in their present state."""
        return [each for each in self.sessions if not each.practice and each.digest not in self.delivered]

    @property
    def unconfirmed(self) -> list[Summary]:
        """Real sessions whose hash no update has confirmed."""
        return [each for each in self.sessions if not each.practice and not self.delivered.get(each.digest)]


def overview(vault: Vault) -> Overview:
    with vault.transaction():
        copies, tombstones = vault.sessions.summaries(every_copy=True), vault.tombstones.all()
        delivered, refusals = vault.post.delivered(), vault.desk.refusals()
    sessions = [copy for copy in copies if copy.counted]
    scenarios = {scenario.id: scenario for scenario in vault.study.design.scenarios}
    counts: dict[str, Counter[Status]] = {scenario: Counter() for scenario in scenarios}
    for session in sessions:
        if not session.practice:
            counts.setdefault(session.scenario, Counter())[session.status] += 1
    tallies = []
    for name, count in counts.items():
        scenario = scenarios.get(name) or Scenario(id=name, theme="no longer in the study")
        tallies.append(Tally(name, scenario.theme, scenario.target, count))
    real = [tombstone for tombstone in tombstones if not tombstone.practice]
    return Overview(
        sessions=sessions,
        scenarios=tallies,
        withdrawn=len(real),
        declined_consent=len(refusals),
        diverging=len({copy.id for copy in copies if not copy.counted}),
        delivered=delivered,
        withdrawals_to_hand_over=sum(tombstone.session not in delivered for tombstone in real),
    )
