"""Each kind of write that axle makes, and what must hold wherever one is cut short.

A job tells `done` of whatever a person has been shown as saved.
"""

import json
import shutil
from pathlib import Path

from axle_desktop.errors import AxleError
from axle_desktop.exchange.container import Container
from axle_desktop.records.log import digest
from axle_desktop.records.session import Status
from axle_desktop.vault import keys, opening, places, sealing
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, recordings, vaults
from tests.formats.make import contents, with_media
from tests.speech.test_recordings import spoken_session
from tests.support import playing
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of, held, make_lead

_FORMAT_1 = Path(__file__).parents[1] / "formats" / "1"


class Site:
    """A lead vault with media and recordings, a bundle and a vault in format 1, put back each round."""

    def __init__(self, root):
        self.root, self.folder, self._clean = root, root / "site", root / "clean"
        self.path = self.folder / "lead.axle"
        self.folder.mkdir()
        with make_lead(self.path, with_media(root / "study")) as lead:
            self.staying, self.leaving = spoken_session(lead), spoken_session(lead)
            self.key = lead.settings.study_key
            exchange.write_kit(lead, kit := root / "study.axlekit")
            with vaults.create_from_kit(root / "hill.axle", kit, "Hill", PASSPHRASE) as hill:
                exchange.merge(lead, [bundle_of(hill)])
                add_sessions(hill, [2])
                spoken_session(hill)
                self.bundle, self.arriving = bundle_of(hill), set(held(hill))
            lead.post.confirm(lead.post.laptops()[0])
            with vaults.create_from_kit(self.folder / "sealing.axle", kit, "Lake", PASSPHRASE) as lake:
                self.to_seal = [*add_sessions(lake, [4]), spoken_session(lake)]
                lake.back_up()
        shutil.copy(_FORMAT_1 / "site.axle", self.folder / "old.axle")
        shutil.copytree(self.folder, self._clean)

    def reset(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self._clean, self.folder)

    def open(self):
        return Vault.open(self.path, PASSPHRASE)

    def check(self, told):
        with self.open() as vault:
            hashes, erased = set(held(vault)), vault.tombstones.get(self.leaving.id)
            assert digest(self.staying.lines) in hashes
            assert (digest(self.leaving.lines) in hashes) != bool(erased)
            assert erased or "withdrawn" not in told
            assert hashes & self.arriving in ([self.arriving] if "merged" in told else [self.arriving, set()])
            heard = [recordings.playback(vault, each).seconds for each in recordings.listing(vault)]
            assert len(heard) == 1 + (not erased) + bool(hashes & self.arriving) and all(heard)
            assert not (erased and any(self.folder.glob(f"lead.axle*/**/{self.leaving.id}/*")))
            for session, count, expected in (line.split() for line in told if " " in line):
                assert digest(vault.sessions.get(session).lines[: int(count)]) == expected
        # Opening finishes an erasure that was cut short.
        assert places.backups(self.path)
        for backup in places.backups(self.path):
            with Vault.peek(backup, PASSPHRASE) as copy:
                assert copy.sessions.get(self.staying.id)
                assert not (erased and copy.sessions.get(self.leaving.id))
        for name in ("out.axlebundle", "out.axleupdate", "out.axlekit"):
            if name in told or (self.folder / name).exists():
                assert Container(self.folder / name, [self.key]).versions()
        if "migrating" in told:
            expected = json.loads((_FORMAT_1 / "expected.json").read_bytes())["site"]
            with Vault.open(self.folder / "old.axle", PASSPHRASE) as migrated:
                assert contents(migrated) == expected
            with Vault.peek(places.backups(migrated.path)[-1], PASSPHRASE) as backup:
                assert backup.format_on_disk == 1 and contents(backup) == expected
        if "sealing" in told:
            self._check_sealing(told)
        if "created" in told or (self.folder / "new.axle").exists():
            Vault.open(self.folder / "new.axle", PASSPHRASE).close()

    def _check_sealing(self, told):
        path, passphrase = self.folder / "sealing.axle", "new words"
        try:
            opening.unlock(path, passphrase).close()
        except (WrongPassphrase, Damaged):
            assert "changed" not in told
            passphrase = PASSPHRASE
        else:
            assert "refused" not in told
        with Vault.open(path, passphrase) as lake:
            sealed = lake.settings.seal
        assert sealed or "sealed" not in told
        assert keys.recover(places.recovery(path), self.key) == passphrase
        for each in [path, *places.backups(path)[:-1]]:
            with Vault.peek(each, passphrase) as copy, sealing.unsealed(copy, self.key) as opened:
                assert not (sealed and copy.sessions.digests())
                assert [opened.sessions.get(session.id) for session in self.to_seal] == self.to_seal


def sit(site, vault, done):
    engine = playing.begin(vault)
    while (session := engine.here.session).status is Status.OPEN:
        done(f"{session.id} {len(session.lines)} {digest(session.lines)}")
        engine.save_draft(engine.here.page, {"text": "so far"})
        playing.step(engine)
    done(f"{session.id} {len(session.lines)} {digest(session.lines)}")


def back_up(site, vault, done):
    vault.back_up()


def hand_out(site, vault, done):
    for write, kind in (
        (exchange.write_bundle, "bundle"),
        (exchange.write_kit, "kit"),
        (exchange.write_update, "update"),
    ):
        write(vault, site.folder / f"out.axle{kind}")
        done(f"out.axle{kind}")


def merge(site, vault, done):
    if exchange.merge(vault, [site.bundle]).clean:
        done("merged")


def withdraw(site, vault, done):
    exchange.withdraw(vault, site.leaving.start.receipt)
    done("withdrawn")


def migrate(site, vault, done):
    done("migrating")
    Vault.open(site.folder / "old.axle", PASSPHRASE).close()


def create(site, vault, done):
    vaults.create_from_kit(site.folder / "new.axle", site.root / "study.axlekit", "New", PASSPHRASE).close()
    done("created")


def seal(site, vault, done):
    done("sealing")
    with Vault.open(site.folder / "sealing.axle", PASSPHRASE) as lake:
        lake.change(seal=True)
        if not lake.back_up():
            done("sealed")


def change_passphrase(site, vault, done):
    done("sealing")
    with Vault.open(site.folder / "sealing.axle", PASSPHRASE) as lake:
        try:
            vaults.change_passphrase(lake, PASSPHRASE, "new words")
        except AxleError:
            done("refused")
            raise
        done("changed")


JOBS = (sit, back_up, hand_out, merge, withdraw, migrate, create, seal, change_passphrase)
