"""Each forgery is made here from a genuine file, with all that its forger could know."""

import json
import shutil
from pathlib import Path

import pytest

from axle_desktop.exchange.container import SIGNATURE
from axle_desktop.records.log import Outcome
from axle_desktop.vault import keys
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults
from tests.support.commands import axle
from tests.support.vaults import (
    PASSPHRASE,
    add_sessions,
    bundle_of,
    held,
    merged,
    scripted_study,
    update_for_all,
)
from tests.support.zips import members_of, repack, zipped

SAMPLES = Path(__file__).parents[1] / "formats" / "1"
FORGERS = pytest.mark.parametrize("forger", [None, keys.new_identity()], ids=["unsigned", "own key"])


@pytest.fixture
def hill(lead, laptop):
    add_sessions(vault := laptop("Hill"), range(2))
    assert "unsigned" not in merged(lead, bundle_of(vault)).summary
    return vault


def forged(genuine, lead, victim, forger, withdrawing=None):
    """The file without its signature, or with the forger's, and encrypted to the victim."""
    members = members_of(genuine, lead.settings.study_key)
    del members[SIGNATURE]
    if withdrawing:
        manifest = json.loads(members["manifest.json"])
        manifest["counts"]["withdrawals"] = 1
        members["manifest.json"] = json.dumps(manifest)
        members["withdrawals.jsonl"] = json.dumps({"session": withdrawing}) + "\n"
    content = zipped(members, forger)
    path = genuine.with_stem("forged")
    path.write_bytes(keys.seal(content, [victim.settings.public_key]) if withdrawing else content)
    return path


@FORGERS
def test_no_forged_file_erases_a_session_or_changes_a_laptops_study(lead, hill, forger, tmp_path):
    before, target = (held(hill), hill.settings.version), hill.sessions.summaries()[0].id
    vaults.amend(lead, scripted_study(name="Changed"))
    exchange.write_kit(lead, kit := tmp_path / "new.axlekit")
    update = update_for_all(lead)
    assert "isn't signed by" in merged(hill, forged(update, lead, hill, forger, target)).refusal
    assert "isn't signed by" in merged(hill, forged(kit, lead, hill, forger)).refusal
    assert "only the researcher" in merged(hill, forged(bundle_of(hill), lead, hill, forger, target)).refusal
    assert merged(lead, forged(update, lead, lead, forger, target)).held
    assert (held(hill), hill.settings.version) == before and held(lead) == held(hill)
    assert not merged(hill, update).refusal and hill.settings.version == lead.settings.version


def test_the_signature_covers_every_member_whatever_it_is(lead, hill):
    path, key = bundle_of(hill), lead.settings.study_key
    whole = members_of(path, key)
    changes = [whole | {name: whole[name] + b" "} for name in whole.keys() - {SIGNATURE}]
    changes += [whole | {"media/new": b""}, {name: whole[name] for name in whole.keys() - {"ledgers.jsonl"}}]
    for members in changes:
        path.write_bytes(keys.seal(zipped(members), [lead.settings.study_public_key]))
        assert "altered after it was signed" in merged(lead, path).refusal


@FORGERS
def test_a_laptop_that_has_signed_cannot_go_back_or_be_imitated(lead, hill, forger):
    repack(old := bundle_of(hill), lead.settings.study_key, lambda members: None, forger)
    assert "nothing new" in merged(lead, old).summary
    add_sessions(hill, [5])
    repack(new := bundle_of(hill), lead.settings.study_key, lambda members: None, forger)
    assert merged(lead, new, accept=True).held and len(held(lead)) == 2
    assert merged(lead, new, accept=True).sessions[Outcome.NEW] == 1
    assert [each.signer for each in lead.post.laptops()] == [hill.settings.signer]


def test_a_retired_laptops_new_bundles_wait_for_a_decision(lead, hill, laptop):
    old, (known,) = bundle_of(hill), lead.post.laptops()
    exchange.merge(lead, [bundle_of(laptop("Harbour"))])
    update_for_all(lead)
    before_retiring = lead.path.read_bytes()
    lead.close()
    assert "Retired" in axle("retire", lead.path, *known.code.split("-")).output
    lead.path.write_bytes(before_retiring)
    [added] = add_sessions(hill, [5])
    exchange.withdraw(hill, hill.sessions.get(hill.sessions.summaries()[0].id).start.receipt)
    axle("merge", lead.path, old)
    told = axle("merge", lead.path, new := bundle_of(hill), fails=True).output
    assert "is retired" in told and "sessions added or changed: 1, sessions erased: 1" in told
    assert f"Held for a decision: {new}" in axle("status", lead.path).output
    axle("update", lead.path, "--out", update := new.with_name("u.axleupdate"), "--confirm", "all")
    assert "wasn't made for this laptop" in merged(hill, update).refusal
    axle("merge", lead.path, new, "--accept")
    with Vault.open(lead.path, PASSPHRASE) as vault:
        assert vault.sessions.get(added.id) and not exchange.held_files(vault)


def test_whoever_has_a_retired_laptop_cannot_erase_through_a_new_vault(lead, hill, laptop):
    exchange.retire(lead, lead.post.laptops()[0])
    receipt = hill.sessions.get(hill.sessions.summaries()[0].id).start.receipt
    exchange.withdraw(thief := laptop("Thief"), receipt)
    assert merged(lead, bundle_of(thief)).held and len(held(lead)) == 2


def test_release_1s_files_are_taken_as_unsigned_until_the_first_signed_one(tmp_path):
    old = shutil.copytree(SAMPLES, tmp_path / "old")
    with Vault.open(old / "lead.axle", PASSPHRASE) as lead, Vault.open(old / "site.axle", PASSPHRASE) as site:
        assert merged(lead, old / "site.axlebundle").unsigned
        assert merged(site, old / "1.axleupdate").unsigned
        assert not merged(lead, bundle_of(site)).refusal
        assert not merged(site, update_for_all(lead)).refusal
        assert "isn't signed by" in merged(site, SAMPLES / "1.axleupdate").refusal
