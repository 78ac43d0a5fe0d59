"""Release 1 itself begins a study. Its lead and one of two laptops are upgraded in the middle."""

import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.drills.rig import report, rounds
from tests.support.commands import axle
from tests.support.vaults import PASSPHRASE

RELEASE_1 = "0ca152ae56dbf934feeb8c1f20e3c0b915f33f92"
_SIT = """
import sys
from pathlib import Path
from axle_desktop.vault.vault import Vault
from tests.support.vaults import PASSPHRASE, add_sessions
with Vault.open(Path(sys.argv[1]), PASSPHRASE) as vault:
    print(*(each.start.receipt for each in add_sessions(vault, range(*map(int, sys.argv[2:])))))
"""


def python(checkout, *words):
    settings = {"PYTHONPATH": f"{checkout}{os.pathsep}{checkout / 'ui'}", "AXLE_PASSPHRASE": PASSPHRASE}
    return subprocess.check_output([sys.executable, *map(str, words)], env=os.environ | settings, text=True)


@pytest.mark.skipif(rounds(False, True), reason="needs the repository's history")
def drill_upgrade(tmp_path, monkeypatch, no_models):
    today, then = Path(__file__).parents[2], tmp_path / "release-1"
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE_1]))) as source:
        source.extractall(then, filter="data")
    monkeypatch.chdir(tmp_path)

    def old(words):
        return python(then, "-m", "axle_desktop", *words.split())

    def new(words):
        return axle(*words.split()).output

    old("study init study")
    old("create lead.axle --study study --key-out key.txt --model none")
    old("kit lead.axle --out study.axlekit")
    receipts = {}
    for site, first in (("hill", 0), ("bay", 10)):
        old(f"create {site}.axle --kit study.axlekit --site {site}")
        receipts[site] = python(then, "-c", _SIT, f"{site}.axle", first, first + 6).split()
        old(f"bundle {site}.axle --out {site}-1.axlebundle")
    old("merge lead.axle hill-1.axlebundle bay-1.axlebundle")

    python(today, "-c", _SIT, "hill.axle", 20, 24)
    python(then, "-c", _SIT, "bay.axle", 30, 34)
    old(f"withdraw bay.axle {receipts['hill'][0]}")
    new(f"withdraw lead.axle {receipts['bay'][0]}")
    new("bundle hill.axle --out hill-2.axlebundle")
    old("bundle bay.axle --out bay-2.axlebundle")
    assert new("merge lead.axle hill-2.axlebundle bay-2.axlebundle").count("4 new") == 2
    new("update lead.axle --out 1.axleupdate --confirm all")
    new("merge hill.axle 1.axleupdate")
    old("merge bay.axle 1.axleupdate")
    for run, vault, left in ((new, "hill", 9), (old, "bay", 9), (new, "lead", 18)):
        run(f"analyse {vault}.axle --out {vault}")
        results = json.loads(Path(vault, "results.json").read_bytes())
        assert results["participants.control"] + results["participants.elicitation"] == left
    report("upgrade in mid-study: 20 sessions and 2 withdrawals reached every vault that they concern")
