"""Whatever happens in whatever order, nothing is lost, doubled or brought back."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from axle_desktop.records.session import Status
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange, hosting, vaults
from tests.histories.disks import cheap_keys
from tests.support import playing
from tests.support.vaults import PASSPHRASE, bundle_of, make_lead

PICK = st.integers(0, 99)


@pytest.fixture(autouse=True)
def _cheap_keys():
    with cheap_keys():
        yield


def pick(options, number):
    return list(options)[number % len(options)]


def contents(vault):
    summaries = vault.sessions.summaries(every_copy=True)
    return sorted((copy.id, vault.sessions.lines(copy.copy)) for copy in summaries)


def longest(copies):
    """Without those that another copy goes on from."""
    copies = set(copies)
    return sorted(a for a in copies if not any(b != a and b[1][: len(a[1])] == a[1] for b in copies))


class Field(RuleBasedStateMachine):
    """`known` has, for each vault and file, the copies and the withdrawals that have reached it."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.lead = make_lead(self.folder / "lead.axle")
        exchange.write_kit(self.lead, kit := self.folder / "study.axlekit")
        self.laptops = [
            vaults.create_from_kit(self.folder / f"{site}.axle", kit, site, PASSPHRASE) for site in "ab"
        ]
        self.known = {vault.path: (set(), set()) for vault in (self.lead, *self.laptops)}
        self.receipts, self.bundles, self.updates = {}, [], []

    def learn(self, path, source):
        copies, withdrawn = self.known.setdefault(path, (set(), set()))
        copies |= set() if path.suffix == ".axleupdate" else self.known[source][0]
        withdrawn |= self.known[source][1]

    @rule(where=PICK, which=PICK, steps=st.integers(1, 15), harm=st.integers(1, 5))
    def sit(self, where, which, steps, harm):
        vault = pick(self.laptops, where)
        waiting = [each.id for each in vault.sessions.summaries() if each.status is Status.OPEN]
        resumed = pick([*waiting, *waiting, None], which)
        engine = hosting.Station().resume(vault, resumed) if resumed else playing.begin(vault)
        for _ in range(steps):
            if engine.here.session.status is Status.OPEN:
                playing.step(engine, vault.path.name, harm)
        session = engine.here.session
        self.receipts[session.id] = session.start.receipt
        self.known[vault.path][0].add((session.id, session.lines))

    @rule(where=PICK)
    def bundle(self, where):
        vault = pick(self.laptops, where)
        path = bundle_of(vault).rename(self.folder / f"{len(self.bundles)}.axlebundle")
        self.learn(path, vault.path)
        self.bundles.append(path)

    @precondition(lambda self: self.bundles)
    @rule(which=PICK)
    def merge(self, which):
        path = pick(self.bundles, which)
        assert exchange.merge(self.lead, [path]).clean
        self.learn(self.lead.path, path)

    @precondition(lambda self: self.lead.post.laptops())
    @rule(where=PICK, which=PICK)
    def update(self, where, which):
        for laptop in self.lead.post.laptops():
            self.lead.post.confirm(laptop)
        self.updates.append(path := self.folder / f"{len(self.updates)}.axleupdate")
        exchange.write_update(self.lead, path)
        self.learn(path, self.lead.path)
        vault, path = pick(self.laptops, where), pick(self.updates, which)
        if exchange.merge(vault, [path]).clean:
            self.learn(vault.path, path)

    @precondition(lambda self: self.receipts)
    @rule(where=PICK, who=PICK)
    def withdraw(self, where, who):
        vault, session = pick([self.lead, *self.laptops], where), pick(self.receipts, who)
        exchange.withdraw(vault, self.receipts[session])
        self.known[vault.path][1].add(session)

    @rule(where=PICK, damaged=st.booleans())
    def restore(self, where, damaged):
        self.laptops.remove(vault := pick(self.laptops, where))
        if damaged:
            vault.back_up()
        vault.close()
        if damaged:
            vault.path.write_bytes(vault.path.read_bytes()[:5000])
        self.laptops.append(backups.restore(vault.path, PASSPHRASE)[0])

    @precondition(lambda self: len(self.laptops) < 4)
    @rule(where=PICK)
    def copy_to_another_laptop(self, where):
        source = pick(self.laptops, where).path
        shutil.copy(source, twin := source.with_name(f"twin-{len(self.laptops)}.axle"))
        self.laptops.append(Vault.open(twin, PASSPHRASE))
        self.learn(twin, source)

    @invariant()
    def each_vault_holds_exactly_what_has_reached_it(self):
        for vault in (self.lead, *self.laptops):
            copies, withdrawn = self.known[vault.path]
            expected = longest(copy for copy in copies if copy[0] not in withdrawn)
            assert contents(vault) == expected
            assert sorted(each.id for each in vault.sessions.summaries()) == sorted(dict(expected))

    def teardown(self):
        for number in range(len(self.laptops)):
            self.bundle(number)
        assert exchange.merge(self.lead, reversed(self.bundles)).clean
        for vault in self.laptops:
            self.learn(self.lead.path, vault.path)
        self.each_vault_holds_exactly_what_has_reached_it()
        for vault in (self.lead, *self.laptops):
            vault.close()
        shutil.rmtree(self.folder)


TestField = Field.TestCase
TestField.settings = settings(max_examples=8, stateful_step_count=20)
