"""Samples with media, a recording, a sealed session and signatures. They are never changed."""

import json
import shutil
from pathlib import Path

import pytest

from axle_desktop.coding.reading.room import Room
from axle_desktop.exchange import kits
from axle_desktop.study import folder
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, recordings, vaults
from tests.formats.make import MEDIA, contents
from tests.support.coding import coded
from tests.support.leaks import decrypted_pages
from tests.support.vaults import PASSPHRASE, bundle_of


@pytest.fixture(params=sorted(path.parent.name for path in Path(__file__).parent.glob("[0-9]*/sealed")))
def expected(request, tmp_path, monkeypatch):
    samples = Path(__file__).with_name(request.param)
    monkeypatch.chdir(shutil.copytree(samples / "sealed", tmp_path / "samples"))
    return json.loads((samples / "expected.json").read_bytes())["sealed"]


def heard(vault):
    [found] = recordings.listing(vault)
    return found.answer.text, recordings.playback(vault, found).seconds


def test_the_lead_vault_has_its_recording_and_its_open_codes(expected):
    with Vault.open(Path("lead.axle"), PASSPHRASE) as lead:
        assert contents(lead) == expected["lead"]
        assert heard(lead) == ("They asked for my papers.", 1)
        assert coded(Room(lead)) == {("Ada", "Checks", "my papers", "At a bus stop")}


def test_the_folder_the_kit_and_the_laptop_hold_the_same_media(expected):
    with Vault.open(Path("site.axle"), PASSPHRASE) as site:
        for study in (folder.load(Path("study")), kits.load(Path("study.axlekit")).version.study, site.study):
            assert dict(study.media) == expected["media"]
            for name in MEDIA.values():
                assert study.medium(name) == Path("study", "media", name).read_bytes()


@pytest.mark.parametrize("written_today", [False, True])
def test_a_sealed_session_opens_only_with_the_study_key(expected, written_today):
    assert b"my papers" not in decrypted_pages(Path("site.axle"), PASSPHRASE)
    with Vault.open(Path("site.axle"), PASSPHRASE) as site:
        bundle = bundle_of(site) if written_today else Path("site.axlebundle")
        assert exchange.merge(site, [Path("1.axleupdate")]).clean
    with vaults.create_from_kit(
        Path("new.axle"), Path("study.axlekit"), "Desk", "new", Path("key.txt")
    ) as vault:
        assert exchange.merge(vault, [bundle]).clean
        assert contents(vault) == expected["merged"]
        assert heard(vault) == ("They asked for my papers.", 1)
