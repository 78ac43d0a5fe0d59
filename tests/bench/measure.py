"""Timing an axle command at two sizes. Linux and macOS."""

import os
import subprocess
import sys
import time

from tests.support.vaults import PASSPHRASE

SIZES = (1_000, 10_000)
MOST_TIMES = 12


def measure(size, *arguments):
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "axle_desktop", *arguments],
        env=os.environ | {"AXLE_PASSPHRASE": PASSPHRASE, "OMP_NUM_THREADS": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    run = time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes
    print("{:>7,}: {:5.1f} s, {:5.1f} s of processor time, {:4.0f} MB".format(size, *run))
    return run


def judge(small, large, most_megabytes):
    clock, processor = large[0] / small[0], large[1] / small[1]
    print(f"Ratio: {clock:.1f} by the clock, {processor:.1f} by processor time (at most {MOST_TIMES})")
    sys.exit(processor > MOST_TIMES or large[2] >= most_megabytes)
