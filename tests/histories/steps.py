"""What happens in a history: the ordinary steps of fieldwork, and the accidents."""

import re
import shutil
from contextlib import nullcontext, suppress
from itertools import count

from axle_desktop.errors import AxleError
from axle_desktop.records.events import Flag
from axle_desktop.records.session import Status
from axle_desktop.workflows import exchange, hosting, overview, vaults
from tests.histories import disks, product
from tests.histories.disks import Held
from tests.histories.world import Computer, Drive, Skip, require

_STILL_THERE = re.compile("still hold|Delete it")
STEPS = {}


def step(weight):
    def register(function):
        STEPS[function] = weight
        return function

    return register


class History:
    def __init__(self, world, rng):
        self.world, self.product, self.rng = world, world.product, rng
        self.clock_stopped = False
        self._numbers = count(1)
        self.focus = rng.choice(world.computers)
        for computer in world.computers:
            computer.old_copy = computer.path.read_bytes()

    def pick(self, options):
        if not (options := list(options)):
            raise Skip
        return self.rng.choice(options)

    def computer(self, *roles, where=lambda computer: not computer.damaged):
        """Mostly the one that was used last, so that accidents pile up on it."""
        fit = [each for each in self.world.computers if each.role in roles and where(each)]
        if self.focus not in fit or self.rng.random() < 0.3:
            self.focus = self.pick(fit)
        return self.focus

    def new_folder(self, role):
        (folder := self.world.root / f"{role} {next(self._numbers)}".replace(" ", "-")).mkdir()
        return folder

    def back_up(self, computer, opened):
        """Silence after a backup means that the real second drive has it all, and that sealing is done."""
        world, warnings = self.world, opened.try_back_up()
        if not warnings and self.product.seals(opened):
            sealed = {each.id for each in self.product.copies(opened) if each.status is not Status.OPEN}
            for place in filter(None, [computer.folder, computer.drive and self.own_folder(computer)]):
                require(not sealed & disks.in_folder(place, None).ids, "“sealed” is true")
        if not warnings:
            vault = world.held(computer.path)
            require(not world.held(computer.backups[-1]).lacks(vault), "“backed up” is true")
            if computer.drive:
                require(
                    not world.under(computer.drive.place).lacks(vault), "“backed up” is true of the drive"
                )

    # Fieldwork

    @step(10)
    def sit(self):
        with self.world.using(computer := self.computer("laptop", "lead")) as vault:
            whole = self.product.sit(vault, next(self._numbers), self.rng)
            self.world.people[whole.id] = whole
            self.back_up(computer, vault)

    @step(6)
    def finish_or_abandon(self):
        with self.world.using(computer := self.computer("laptop", "lead")) as vault:
            whole = self.pick(self.world.open_sessions(vault))
            if self.rng.random() < 0.5:
                self.product.go_on(vault, whole, len(whole.events))
            else:
                self.product.abandon(vault, whole.id, self.rng.choice([0, len(whole.events)]))
            self.back_up(computer, vault)

    @step(7)
    def withdraw(self):
        world, computer = self.world, self.computer("laptop", "lead")
        here = world.held(computer.path).ids
        session = self.pick(sorted(here if here and self.rng.random() < 0.7 else world.people))
        with world.using(computer) as vault:
            world.withdrawn.add(session)
            told = exchange.withdraw(vault, world.people[session].start.receipt)
            require(not vault.sessions.get(session), "“erased” is true")
            if not any(_STILL_THERE.search(line) and "withdrawn session" not in line for line in told):
                own = filter(None, [computer.folder, computer.drive and self.own_folder(computer)])
                require(all(session not in world.under(each).ids for each in own), "“erased” is true")

    @step(8)
    def hand_over(self, computer=None):
        world, computer = self.world, computer or self.computer("laptop", "coder", "lead")
        with world.using(computer) as vault:
            name = "today.axlebundle" if self.rng.random() < 0.3 else exchange.bundle_name(vault)
            try:
                with disks.clock_at_1970() if self.clock_stopped else nullcontext():
                    exchange.write_bundle(vault, world.stick / name)
            except AxleError as error:
                require(False, f"a bundle can always be written: {type(error).__name__}")
            bundle = world.held(world.stick / name)
            require(
                not bundle.lacks(world.held(computer.path), bundle.withdrawn), "a bundle holds everything"
            )
            require(not bundle.ids & computer.withdrawals, "a withdrawn person stays out")
        return world.stick / name

    @step(6)
    def merge(self, computer=None):
        world, computer = self.world, computer or self.computer("lead")
        if not any(world.stick.iterdir()):
            raise Skip
        with world.using(computer) as vault:
            merged = exchange.merge(vault, [world.stick])
            require(merged.clean, "sound files merge")
            lead = world.held(computer.path)
            require(not lead.lacks(world.under(world.stick), lead.withdrawn), "a merge reads every bundle")

    @step(4)
    def send_update(self, laptop=None, lead=None):
        world = self.world
        laptop = laptop or self.computer("laptop")
        lead, update = lead or self.pick(each for each in world.computers if each.role == "lead"), world.root
        update /= f"{next(self._numbers)}.axleupdate"
        bundle = self.hand_over(laptop)
        with world.using(lead) as vault:
            require(exchange.merge(vault, [bundle]).clean, "sound files merge")
            self.product.write_update(vault, update)
            version = vault.settings.version
        with world.using(laptop) as vault:
            require(exchange.merge(vault, [update]).clean, "sound files merge")
            require(vault.settings.version == version, "a laptop follows the lead vault")
            require(
                world.held(lead.path).withdrawn <= world.held(laptop.path).withdrawn, "withdrawals travel"
            )

    @step(3)
    def amend(self):
        with self.world.using(self.computer("lead")) as vault:
            vaults.amend(vault, product.study(self.rng.randrange(1, 4)))

    @step(5)
    def review(self):
        """Someone withholds a passage, or passes one that they haven't seen withheld."""
        with self.world.using(self.computer("lead")) as vault:
            session, verdict = self.pick(sorted(self.product.verdicts(vault).items()))
            choices = [[False]] if verdict is False else [[False], [True], [True, True, True]]
            self.product.judge(vault, session, *self.rng.choice(choices))

    @step(2)
    def code(self):
        world = self.world
        if not any(each.role == "coder" for each in world.computers):
            with world.using(self.computer("lead")) as vault:
                coder = Computer("coder", self.new_folder("coder"))
                self.product.make_coder(coder.path, vault)
            world.computers.append(coder)
        with world.using(self.computer("coder")) as vault:
            self.product.code(vault, next(self._numbers))

    @step(5)
    def start_sealing(self):
        if isinstance(self.product, product.Release1):
            raise Skip
        with self.world.using(lead := self.computer("lead")) as vault:
            vault.change(seal=True)
        self.send_update(lead=lead)

    @step(2)
    def flag(self):
        with self.world.using(computer := self.computer("laptop")) as vault:
            over = (each.id for each in self.product.copies(vault) if each.status is not Status.OPEN)
            hosting.flag(vault, self.pick(sorted(over)), Flag.HELPED, self.rng.random() < 0.7)
            self.back_up(computer, vault)

    @step(1)
    def change_passphrase(self):
        """And back again, since the files are read here with one passphrase."""
        computer = self.computer("laptop", "lead")
        if isinstance(self.product, product.Release1) or self.world.full:
            raise Skip
        with self.world.using(computer) as vault:
            vaults.change_passphrase(vault, first := vault.passphrase, "another one")
            require(not self.world.held(computer.backups[0]).ids, "the old passphrase opens no backup")
            vaults.change_passphrase(vault, "another one", first)

    @step(1)
    def choose_drive(self):
        world = self.world
        computer = self.computer("laptop", "lead", where=lambda each: not (each.damaged or each.drive))
        drive = self.pick(each for each in world.drives if each.plugged and each.mount not in world.full)
        with world.using(computer) as vault:
            self.product.use_drive(vault, drive.mount)
            computer.drive = drive

    @step(2)
    def look(self):
        with self.world.using(computer := self.computer("laptop", "lead")) as vault:
            if computer.drive and not computer.drive.plugged:
                require("second drive" in " ".join(self.product.status(vault)), "a missing drive is told")
            if not overview.overview(vault).to_hand_over and computer.role == "laptop":
                gone = self.world.under(self.world.stick).lacks(
                    self.world.held(computer.path), self.world.withdrawn
                )
                require(not gone, "“handed over” is true")

    @step(2)
    def wipe(self):
        """A host wipes only when axle gives no warning."""
        world, computer = self.world, self.computer("laptop", "coder", where=self.world.has_room)
        if computer.role == "laptop" and self.rng.random() < 0.5:
            self.send_update(computer)
        with world.using(computer) as vault:
            if self.product.at_risk(vault):
                raise Skip
        everything = world.under(computer.folder)
        lead = world.lead_has_had
        require(not lead.lacks(everything, world.withdrawn), "wiping warns of work that hasn't arrived")
        require(everything.withdrawn <= lead.withdrawn, "wiping warns of withdrawals that haven't arrived")
        on_drive = world.under(computer.drive.place) if computer.drive else Held()
        vaults.wipe(self.product.open(computer.path))
        require(not any(computer.folder.iterdir()), "“wiped” is true")
        if computer.drive:
            left = world.under(computer.drive.place) | lead
            require(not left.lacks(on_drive, world.withdrawn), "wiping spares a clone's only copy")
        world.computers.remove(computer)

    # Accidents

    @step(3)
    def copy(self):
        computer = self.computer("laptop", "lead")
        computer.old_copy = computer.path.read_bytes()

    @step(5)
    def put_back(self):
        computer = self.computer("laptop", "lead", where=lambda each: each.old_copy)
        computer.path.write_bytes(computer.old_copy)
        computer.damaged = False
        with self.world.using(computer) as vault:
            if not vault.settings.second_drive:  # It is from before the drive, and no backup says otherwise.
                computer.drive = None

    @step(5)
    def clone(self):
        """Either the vault's file alone, or its whole folder."""
        world, source = self.world, self.computer("laptop", "lead")
        if len(world.computers) >= 5:
            raise Skip
        twin = Computer(source.role, self.new_folder(source.role), source.drive)
        if self.rng.random() < 0.5:
            shutil.copytree(source.folder, twin.folder, dirs_exist_ok=True)
        else:
            shutil.copy(source.path, twin.path)
        world.computers.append(twin)
        twin.old_copy = twin.path.read_bytes()
        self.focus = self.rng.choice([source, twin])

    @step(5)
    def damage(self):
        """The vault, and perhaps its newest backup; or the whole computer is lost."""
        world, computer = self.world, self.computer("laptop", "lead")
        if computer.drive and self.rng.random() < 0.3:
            shutil.rmtree(computer.folder)
            computer.folder.mkdir()
            computer.withdrawals, computer.old_copy = set(), None
        else:
            for path in [computer.path, *computer.backups[-1:] * self.rng.randrange(2)]:
                self.spoil(path)
            with world.losing_nothing():
                world.require_shut(computer)
        left = world.under(computer.folder)
        computer.withheld &= {session for session, line in left.entries if '"withhold"' in line}
        computer.damaged = True
        if self.rng.random() < 0.7:
            self.restore(computer)

    def spoil(self, path):
        data = path.read_bytes()
        at = self.rng.randrange(len(data) // 4096 or 1) * 4096
        path.write_bytes(
            self.rng.choice([data[: at + 100], data[:at] + self.rng.randbytes(4096) + data[at + 4096 :]])
        )

    @step(3)
    def restore(self, computer=None):
        world = self.world
        computer = computer or self.computer("laptop", "lead", where=lambda each: True)
        if not world.has_room(computer):
            raise Skip
        drive = computer.drive if computer.drive and computer.drive.plugged else None
        source = drive and self.own_folder(computer)
        sound = [
            each
            for each in [*computer.backups, *(source.glob("*.axle") if source else [])]
            if disks.in_file(each, world.key)
        ]
        survived = world.under(computer.folder) | (world.under(source) if source else Held())
        with world.losing_nothing():
            try:
                vault, _ = self.product.restore(computer.path, source)
            except AxleError as error:
                require(computer.damaged and not sound, f"a sound backup restores: {type(error).__name__}")
                raise Skip from None
            try:
                world.check(computer, vault)
                if not vault.settings.second_drive:
                    computer.drive = None
            finally:
                self.product.close(vault)
        computer.damaged = False
        restored = world.held(computer.path)
        require(not restored.lacks(survived, restored.withdrawn), "restoring brings back all that survived")
        require(survived.withdrawn <= restored.withdrawn, "a withdrawn person stays out")
        world.learn(computer)

    def own_folder(self, computer):
        return next(computer.drive.place.glob(f"axle-{self.world.codes[computer.role]}.backups"), None)

    @step(4)
    def fill_or_free(self):
        world = self.world
        if world.full and self.rng.random() < 0.5:
            world.full.clear()
        else:
            computer = self.computer("laptop", "lead")
            world.full.add(
                computer.drive.mount if computer.drive and self.rng.random() < 0.6 else computer.folder
            )

    @step(4)
    def unplug_or_plug(self):
        drive: Drive = self.computer("laptop", "lead", where=lambda each: each.drive).drive
        drive.unplug() if drive.plugged else drive.plug()

    @step(1)
    def reset_clock(self):
        self.clock_stopped = True

    @step(2)
    def tidy_stick(self):
        """Someone renames a bundle, or files it away."""
        stick = self.world.stick
        bundle, number = self.pick(sorted(stick.glob("*.axlebundle"))), next(self._numbers)
        name = self.rng.choice(
            [f"{number}.zip", f"{number}.axlebundle (1)", f"{number}", f"a/b/c/d/e/f/{number}.axlebundle"]
        )
        (stick / name).parent.mkdir(parents=True, exist_ok=True)
        bundle.rename(stick / name)

    def gather(self):
        """The study ends: whatever any surviving file holds must reach a lead vault, unless withdrawn."""
        world = self.world
        world.full.clear()
        for drive in world.drives:
            if not drive.plugged:
                drive.plug()
        for computer in world.computers:
            if computer.damaged:
                with suppress(Skip):
                    self.restore(computer)
        working = [each for each in world.computers if not each.damaged]
        lead = self.pick(each for each in working if each.role == "lead")
        survived = world.under(world.stick)
        for computer in working:
            source = computer.drive and self.own_folder(computer)
            survived |= world.under(computer.folder) | (world.under(source) if source else Held())
        for computer in working:
            if computer is not lead and (world.under(world.stick) | world.held(lead.path)).lacks(
                survived, world.withdrawn
            ):
                self.hand_over(computer)
        with suppress(Skip):
            self.merge(lead)
        with world.using(lead):
            require(
                not world.held(lead.path).lacks(survived, world.withdrawn), "all that survived is recoverable"
            )
