"""`axle analyse` on vaults of 1,000 and 10,000 made-up sessions: time and peak memory."""

import json
import tempfile
from pathlib import Path

from tests.bench.measure import SIZES, judge, measure
from tests.support.vaults import add_sessions, make_lead


def run(size):
    with tempfile.TemporaryDirectory() as folder:
        with make_lead(Path(folder, "lead.axle")) as vault:
            for first in range(0, size, 500):
                add_sessions(vault, range(first, first + 500), site=f"Site {first // 500 % 4}")
        measured = measure(size, "analyse", vault.path, "--out", out := Path(folder, "report"))
        results = json.loads((out / "results.json").read_bytes())
    assert results["participants.control"] + results["participants.elicitation"] == size
    return measured


if __name__ == "__main__":
    judge(*map(run, SIZES), most_megabytes=1_000)
