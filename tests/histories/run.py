"""Playing one seeded history, from a lead vault and a laptop."""

import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

from axle_desktop.vault import keys
from axle_desktop.workflows import exchange, vaults
from tests.histories import disks, product
from tests.histories.steps import STEPS, History
from tests.histories.world import Broken, Computer, Drive, Skip, World
from tests.support.vaults import PASSPHRASE

_MEMORY = "/dev/shm" if sys.platform == "linux" else None


class Field:
    def __init__(self, root, subject, full):
        self.root, self.subject, self.full = root, subject, full
        self.taken = Counter()
        """How often each step was taken to its end."""
        start = root / "start"
        for name in ("lead", "laptop", "stick", "drive-1", "drive-2"):
            (start / name).mkdir(parents=True)
        with vaults.create_lead(
            start / "lead/vault.axle", product.study(0), root / "key", PASSPHRASE
        ) as lead:
            exchange.write_kit(lead, root / "study.axlekit")
            self.key, self.codes = (
                lead.settings.study_key,
                {"lead": keys.fingerprint(lead.settings.public_key)},
            )
        with vaults.create_from_kit(
            start / "laptop/vault.axle", root / "study.axlekit", "Hill", PASSPHRASE
        ) as hill:
            self.codes["laptop"] = keys.fingerprint(hill.settings.public_key)

    def play(self, seed, length):
        """Raises `Broken`, with the promise and the steps that led there."""
        root, rng, told = self.root / "now", random.Random(seed), []
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(self.root / "start", root)
        self.full.clear()
        world = World(root, self.subject, self.key, self.full, self.codes)
        world.computers += [Computer(role, root / role) for role in ("lead", "laptop")]
        world.drives += [Drive(root / name) for name in ("drive-1", "drive-2")]
        history = History(world, rng)
        # Each history has only some kinds of step, so that rare combinations come up more often.
        weights = {
            each: weight for each, weight in STEPS.items() if each is History.sit or rng.random() < 0.6
        }
        opening = [History.choose_drive, History.sit] if rng.random() < 0.6 else [History.sit]
        try:
            for chosen in [
                *opening,
                *rng.choices(list(weights), list(weights.values()), k=length),
                History.gather,
            ]:
                told.append(chosen.__name__)
                with suppress(Skip):
                    chosen(history)
                    self.taken[chosen.__name__] += 1
                told[-1] += f" {history.focus.folder.name}"
        except Exception as error:
            promise = error.args[0] if isinstance(error, Broken) else f"no fault: {type(error).__name__}"
            raise Broken(promise, f"seed {seed}: {', '.join(told)}") from error


@contextmanager
def field(subject):
    full = set()
    with (
        tempfile.TemporaryDirectory(dir=_MEMORY) as root,
        mock.patch.dict(os.environ, AXLE_HOME=root),
        disks.cheap_keys(),
        disks.no_room_in(full),
    ):
        yield Field(Path(root), subject, full)
