"""`axle analyse` on vaults of 1,000 and 10,000 made-up sessions: time and peak memory. Linux and macOS."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.vaults import PASSPHRASE, add_sessions, make_lead

SIZES = (1_000, 10_000)
_AXLE = [sys.executable, "-c", "from axle_desktop.cli import main; main()"]


def fill(path, size):
    with make_lead(path) as vault:
        for first in range(0, size, 500):
            add_sessions(vault, range(first, first + 500), site=f"Site {first // 500 % 4}")


def measure(vault, out):
    """Seconds on the clock, seconds of processor time, and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [*_AXLE, "analyse", vault, "--out", out],
        env=os.environ | {"AXLE_PASSPHRASE": PASSPHRASE, "OMP_NUM_THREADS": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes


def main():
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            vault, out = Path(folder, f"{size}.axle"), Path(folder, str(size))
            fill(vault, size)
            runs.append(measure(vault, out))
            results = json.loads((out / "results.json").read_bytes())
            assert results["participants.control"] + results["participants.elicitation"] == size
            print(
                "{:>6,} sessions: {:5.1f} s, {:5.1f} s of processor time, {:4.0f} MB".format(size, *runs[-1])
            )
    small, large = runs
    print(
        f"Ratio: {large[0] / small[0]:.1f} by the clock, {large[1] / small[1]:.1f} by processor time (at "
        "most 12)"
    )
    sys.exit(large[1] > 12 * small[1] or large[2] >= 2000)


if __name__ == "__main__":
    main()
