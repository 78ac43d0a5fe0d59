"""Files that a release wrote. The samples are never changed; their key and passphrase guard nothing."""

import json
import shutil
from pathlib import Path

import pytest

from axle_desktop.exchange import kits
from axle_desktop.study import folder
from axle_desktop.vault import keys
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, hosting, vaults
from axle_desktop.workflows.analyse import analyse
from tests.formats.make import contents
from tests.support import playing
from tests.support.vaults import PASSPHRASE


@pytest.fixture(params=sorted(path.name for path in Path(__file__).parent.glob("[0-9]*")))
def expected(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "samples"))
    return json.loads(Path("expected.json").read_bytes())


def test_the_lead_vault_opens_whole_and_reports_its_codes(expected, tmp_path):
    with Vault.open(Path("lead.axle"), PASSPHRASE) as lead:
        assert contents(lead) == expected["lead"]
        assert 'id="figure-grounding' in analyse(lead.dataset(), tmp_path / "report").read_text(
            encoding="utf-8"
        )


def test_a_laptops_vault_opens_whole_goes_on_with_its_session_and_takes_the_update(expected):
    passphrase = keys.recover(Path("site.axle.recovery"), keys.read_key(Path("key.txt")))
    with Vault.open(Path("site.axle"), passphrase) as site:
        assert contents(site) == expected["site"]
        engine = hosting.Station().resume(site, expected["unfinished"])
        assert engine.draft()["fields"]["rationale"][0] == "Half a thought"
        assert len(playing.play(engine).labels) == 10
        assert exchange.merge(site, [Path("1.axleupdate")]).clean
        assert contents(site)["cards"] == expected["lead"]["cards"] != []


def test_the_kit_makes_a_vault_that_takes_the_whole_bundle(expected):
    with vaults.create_from_kit(
        Path("new.axle"), Path("study.axlekit"), "Desk", "new", Path("key.txt")
    ) as vault:
        assert exchange.merge(vault, [Path("site.axlebundle")]).clean
        assert contents(vault) == expected["site"]


def test_the_study_folder_reads_as_the_study_in_the_kit(expected):
    ours, theirs = folder.load(Path("study")), kits.load(Path("study.axlekit")).version.study
    # A folder without prompts of its own takes those of the running version.
    assert ours.model_dump(exclude={"prompts"}) == theirs.model_dump(exclude={"prompts"})
