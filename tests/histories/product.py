"""The calls that a history makes on axle. They are gathered here so that release 1 can be put to it too."""

import random
from functools import cache

from axle_desktop.records.events import Flag
from axle_desktop.records.session import Session
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, hosting, overview, vaults
from tests.support.vaults import PASSPHRASE, made_up_session, scripted_study

try:
    from axle_desktop.release.reviewing import Reviewer
    from axle_desktop.release.verdicts import Verdict
except ImportError:  # Release 1
    from axle_desktop.coding.reviewing import Reviewer
    from axle_desktop.records.review import Verdict

_SESSIONS = {}


@cache
def study(number):
    return scripted_study(name=f"Study {number}")


def session(version, person):
    if (version.hash, person) not in _SESSIONS:
        _SESSIONS[version.hash, person] = made_up_session(version, person)
    return _SESSIONS[version.hash, person]


def _passages(reviewer):
    return reviewer.candidates if hasattr(reviewer, "candidates") else reviewer.steps


class Product:
    """Each call that can warn returns its warnings."""

    def __init__(self):
        from axle_desktop.workflows import backups

        self.backups = backups

    def open(self, path):
        return Vault.open(path, PASSPHRASE)

    def close(self, vault):
        vaults.close(vault)

    def restore(self, path, drive):
        return self.backups.restore(path, PASSPHRASE, drive)

    def use_drive(self, vault, drive):
        return self.backups.use_drive(vault, drive)

    def copies(self, vault):
        return vault.summaries(every_copy=True)

    def seals(self, vault):
        return vault.settings.seals

    def status(self, vault):
        return overview.overview(vault).warnings

    def at_risk(self, vault):
        return overview.at_risk(vault)

    def sit(self, vault, person, rng: random.Random):
        """Begin a session and get some way through it. Returns the whole of it."""
        whole = session(vault.versions.current, person)
        self.go_on(vault, whole, rng.choice([len(whole.events), rng.randrange(2, len(whole.events))]))
        return whole

    def go_on(self, vault, whole, events):
        vault.merge_session(Session(whole.events[:events]), local=True)

    def abandon(self, vault, session_id, events):
        """The host flags it until it is longer than `events`, and ends it."""
        with vault.transaction():
            while len(vault.sessions.get(session_id).events) < events:
                hosting.flag(vault, session_id, Flag.INTERRUPTED, True)
        hosting.close_abandoned(vault, session_id)

    def make_coder(self, path, lead):
        about = Settings(role=Role.CODER, site="Coder", study_public_key=lead.settings.study_public_key)
        Vault.create(path, PASSPHRASE, lead.versions.current, about).close()

    def code(self, vault, number):
        vault.ledgers.append("code", vault.settings.public_key, "", {"number": number})

    def verdicts(self, vault):
        """For the first passage of each person who may be quoted: whether it is released, or None if open."""
        reviewer, found = Reviewer(vault), {}
        for step, verdict in zip(_passages(reviewer), reviewer.verdicts, strict=True):
            found.setdefault(step.session, None if verdict is Verdict.OPEN else verdict is Verdict.RELEASE)
        return found

    def judge(self, vault, session_id, *releases):
        reviewer = Reviewer(vault)
        for release in releases:
            reviewer.at = next(
                at for at, step in enumerate(_passages(reviewer)) if step.session == session_id
            )
            reviewer.decide(Verdict.RELEASE if release else Verdict.WITHHOLD)

    def write_update(self, vault, path):
        for laptop in vault.post.laptops():
            vault.post.confirm(laptop, laptop.role != Role.CODER)
        exchange.write_update(vault, path)


class Release1(Product):
    """What release 1's window did for the same things."""

    def __init__(self):
        pass

    def close(self, vault):
        vault.close()

    def restore(self, path, drive):
        return exchange.restore(path, PASSPHRASE, drive)

    def use_drive(self, vault, drive):
        vault.change(second_drive=str(drive))
        return vault.try_back_up()

    def copies(self, vault):
        return vault.sessions.summaries(every_copy=True)

    def seals(self, vault):
        return False

    def status(self, vault):
        return []

    def at_risk(self, vault):
        counts = overview.overview(vault)
        return counts.unconfirmed or counts.withdrawals_to_hand_over
