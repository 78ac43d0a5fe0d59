import errno
import os
import random
import signal
import time
from contextlib import suppress

import pytest

from axle_desktop.errors import AxleError
from tests.drills.jobs import JOBS, Site
from tests.drills.rig import failing, report, rounds, switch


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def killed_after(site, job, seconds):
    """What the job had told, and whether it was still at work."""
    reading, writing = os.pipe()
    if not (victim := os.fork()):
        try:
            vault = site.open()
            os.write(writing, b"open\n")
            job(site, vault, lambda line: os.write(writing, f"{line}\n".encode()))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        pipe.readline()
        time.sleep(seconds)
        os.kill(victim, signal.SIGKILL)
        outcome = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
        assert outcome in (0, -signal.SIGKILL)
        return pipe.read().splitlines(), bool(outcome)


@pytest.mark.parametrize("job", JOBS)
def drill_kill(site, job):
    with site.open() as vault:
        began = time.monotonic()
        job(site, vault, lambda line: None)
        seconds = time.monotonic() - began
    rng, kills, midway = random.Random(job.__name__), 0, 0
    while kills < rounds(400 if job.__name__ == "sit" else 100, 3):
        site.reset()
        told, working = killed_after(site, job, wait := rng.uniform(0, seconds))
        seconds = seconds if working else wait * 1.2  # The first run, with its imports, was the slowest.
        kills += working
        midway += any([*site.folder.rglob("*-journal"), *site.folder.rglob("*.part")])
        site.check(told)
    report(f"kill -9 in {job.__name__}: {kills} kills, {midway} with a file half written; nothing lost")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS], ids=["full", "read-only"])
@pytest.mark.parametrize("job", JOBS)
def drill_drive(site, job, code):
    with site.open() as vault, failing(code, after=10**9):
        job(site, vault, lambda line: None)
    writes = switch("writes").value
    chosen = random.Random(0).sample(range(writes), rounds(writes, 2))
    assert chosen
    for after in chosen:
        site.reset()
        told = []
        with site.open() as vault, failing(code, after), suppress(AxleError):
            job(site, vault, told.append)
        site.check(told)
    report(f"{os.strerror(code)} in {job.__name__}: at {len(chosen)} of its {writes} writes; nothing lost")
