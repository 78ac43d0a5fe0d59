"""What only Windows does: shares, code pages in a pipe, and files that another program holds open."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.vaults import PASSPHRASE

pytestmark = pytest.mark.skipif(
    not os.environ.get("AXLE_SHARE"), reason="needs Windows, and a network share named by AXLE_SHARE"
)


def axle(*words, fails=False):
    """In a process of its own, with its output piped."""
    done = subprocess.run(
        [sys.executable, "-m", "axle_desktop", *map(str, words)],
        env=os.environ | {"AXLE_PASSPHRASE": PASSPHRASE},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",
    )
    assert bool(done.returncode) == fails and "Traceback" not in done.stdout, done.stdout
    return done.stdout


@pytest.fixture
def share():
    with tempfile.TemporaryDirectory(" Łucja", dir=os.environ["AXLE_SHARE"]) as folder:
        yield Path(folder)


def test_a_study_goes_from_kit_to_report(share, tmp_path, monkeypatch, no_models):
    monkeypatch.chdir(tmp_path)
    lead, site = share / "lead.axle", tmp_path / "丘.axle"
    axle("study", "init", "study", "--template", "rumours")
    axle("create", lead, "--study", "study", "--key-out", "ключ.txt", "--model", "none", "--seal")
    axle("kit", lead, "--out", share / "study.axlekit")
    axle("create", site, "--kit", share / "study.axlekit", "--site", "丘")
    axle("rehearse", "--simulate", 6, "--vault", site)
    axle("bundle", site, "--out", share / "丘.axlebundle")
    with (share / "丘.axlebundle").open("rb"):  # As a virus scanner would.
        assert "6 new" in axle("merge", lead, share)
    axle("analyse", lead, "--practice", "--out", share / "report")
    assert "丘" in (share / "report" / "report.html").read_text(encoding="utf-8")

    export = ("export", lead, "--practice", "--format", "xlsx", "--out", table := tmp_path / "all.xlsx")
    axle(*export)
    before = table.read_bytes()
    with table.open("rb"):  # As Excel would.
        assert "open in another program" in axle(*export, fails=True)
    assert table.read_bytes() == before and not list(tmp_path.glob("*.part"))
