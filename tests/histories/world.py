"""A study's computers, drives and stick as folders, and what must hold of them after every step."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from axle_desktop.errors import AxleError, DiskFull, DriveError
from axle_desktop.records.session import Session, Status
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from tests.histories.disks import Held, in_file, in_folder


class Broken(AssertionError):
    """A promise that didn't hold. Its first argument names the promise."""


class Skip(Exception):
    """This step can't be taken as things stand."""


def require(holds, promise):
    if not holds:
        raise Broken(promise)


@dataclass(eq=False)
class Drive:
    """Unplugging it leaves an empty folder where it was mounted."""

    mount: Path
    plugged: bool = True

    @property
    def place(self):
        return self.mount if self.plugged else self.mount.with_name(f"{self.mount.name} in a drawer")

    def unplug(self):
        self.plugged = False
        self.mount.rename(self.place)
        self.mount.mkdir()

    def plug(self):
        shutil.rmtree(self.mount)
        self.place.rename(self.mount)
        self.plugged = True


@dataclass(eq=False)
class Computer:
    role: str
    folder: Path
    drive: Drive | None = None
    damaged: bool = False
    old_copy: bytes | None = None
    withdrawals: set = field(default_factory=set)
    """Those that it has heard of, and has had room to write down."""
    withheld: set = field(default_factory=set)

    @property
    def path(self):
        return self.folder / "vault.axle"

    @property
    def backups(self):
        return sorted(self.folder.glob("vault.axle.backups/backup-*.axle"))


class World:
    def __init__(self, root, product, key, full, codes):
        self.root, self.product, self.key, self.full = root, product, key, full
        self.codes = codes
        """The code of the lead vault and of the laptop, which their clones share."""
        self.stick = root / "stick"
        self.drives = []
        self.computers = []
        self.people = {}
        """Each whole session that has begun, by id."""
        self.withdrawn = set()
        self.lead_has_had = Held()

    def held(self, path):
        return in_file(path, self.key) or Held()

    def under(self, folder):
        return in_folder(folder, self.key)

    def has_room(self, computer):
        return computer.folder not in self.full

    def places(self):
        return [self.stick, *(each.place for each in self.drives), *(each.folder for each in self.computers)]

    @contextmanager
    def losing_nothing(self, *, but=()):
        """Whatever axle does, each computer, drive and stick keeps all that it held, less withdrawals."""
        before = {place: self.under(place) for place in self.places() if place not in but}
        try:
            yield
        finally:
            for place, held in before.items():
                kind = "stick" if place == self.stick else "drive" if "drive" in place.name else "computer"
                require(not self.under(place).lacks(held, self.withdrawn), f"a {kind} keeps what it held")
            for drive in self.drives:
                require(drive.plugged or not any(drive.mount.iterdir()), "nothing is written to a bare mount")

    @contextmanager
    def using(self, computer):
        """Unlock, do something, and lock. On a full disk the something may fail, and the step is skipped."""
        if computer.damaged:
            raise Skip
        with self.losing_nothing():
            try:
                vault = self.product.open(computer.path)
            except AxleError as error:
                raise Broken("a sound vault opens", error) from error
            try:
                self.check(computer, vault)
                yield vault
                self.check(computer, vault)
            except (DiskFull, DriveError) as error:
                if self.has_room(computer):
                    raise Broken("only its own disk can stop a vault", error) from error
                raise Skip from None
            finally:
                self.product.close(vault)
                self.learn(computer)

    def check(self, computer, vault):
        copies = self.product.copies(vault)
        require(not {each.id for each in copies} & computer.withdrawals, "a withdrawn person stays out")
        finished = {each.id for each in copies if each.status is Status.COMPLETE}
        counted = {each.id for each in copies if each.counted and each.status is Status.COMPLETE}
        require(finished == counted, "a finished copy counts")
        if computer.withheld:
            released = {session for session, out in self.product.verdicts(vault).items() if out}
            require(not released & computer.withheld, "withheld text stays withheld")

    def learn(self, computer):
        held = self.held(computer.path)
        if self.has_room(computer):
            computer.withdrawals |= held.withdrawn
            computer.withheld |= {session for session, line in held.entries if '"withhold"' in line}
        if computer.role == "lead":
            self.lead_has_had |= held

    def require_shut(self, computer):
        try:
            self.product.open(computer.path).close()
        except (Damaged, WrongPassphrase):
            return
        except AxleError:
            if not self.has_room(computer):
                return
            raise
        raise Broken("a damaged vault says so")

    def open_sessions(self, vault):
        """Those that can go on here, each with the whole session of which it is a beginning."""
        found = []
        for summary in vault.sessions.summaries():
            if summary.local and summary.status is Status.OPEN:
                held, whole = vault.sessions.get(summary.id), self.people[summary.id]
                if held == Session(whole.events[: len(held.events)]):
                    found.append(whole)
        return found
