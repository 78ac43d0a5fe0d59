import hashlib
import io
import json
import shutil
import subprocess
import zipfile

import pytest

from axle_desktop.errors import BadInput, DriveError
from axle_desktop.exchange import container
from axle_desktop.records.events import Flag
from axle_desktop.records.log import Outcome
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import keys, places
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange, hosting, vaults
from axle_desktop.workflows.overview import overview
from tests.support import playing
from tests.support.leaks import decrypted_pages, tool
from tests.support.vaults import (
    PASSPHRASE,
    add_sessions,
    approve_all,
    bundle_of,
    held,
    make_lead,
    merged,
    scripted_study,
    update_for_all,
)
from tests.support.zips import repack

MARK = "zebrafinch"


@pytest.fixture
def hill(laptop):
    add_sessions(vault := laptop("Hill"), range(3))
    return vault


def test_each_outcome_is_counted(lead, hill, tmp_path):
    engine = playing.begin(hill)
    playing.play(engine, StepKind.ITEMS)
    first = bundle_of(hill)
    shutil.copy(hill.path, twin := tmp_path / "twin.axle")
    assert merged(lead, first).sessions == {Outcome.NEW: 4}
    whole = playing.play(engine)
    assert merged(lead, bundle_of(hill)).sessions == {Outcome.ALREADY_HAD: 3, Outcome.LONGER: 1}
    with Vault.open(twin, PASSPHRASE) as other:
        hosting.flag(other, whole.id, Flag.HELPED, True)
        assert merged(lead, bundle_of(other)).sessions == {Outcome.ALREADY_HAD: 3, Outcome.DIVERGING: 1}
    assert (lead.sessions.get(whole.id), lead.dataset().diverging) == (whole, {whole.id})
    told = exchange.withdraw(lead, whole.start.receipt)
    assert sum("still holds a withdrawn session" in line for line in told) == 3
    assert merged(lead, first).sessions == {Outcome.ALREADY_HAD: 3, Outcome.WITHDRAWN: 1}


def _manifest(**values):
    return lambda members: members.update(
        {"manifest.json": json.dumps(json.loads(members["manifest.json"]) | values)}
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (_manifest(format=99), "has format 99"),
        (_manifest(counts={"sessions": 4}), "doesn't hold the 4 sessions"),
        (_manifest(study_public_key=keys.public_key(keys.new_identity())), "another study"),
        (lambda members: members.update({"../../outside": b""}), "path outside itself"),
        (lambda members: members.update({"C:\\outside": b""}), "path outside itself"),
        (lambda members: members.update(padding=bytes(3_000_000)), "expands past the limit"),
        (lambda members: members.update({"manifest.json": "[" * 100_000}), "cut short or altered"),
        (lambda members: members.pop("ledgers.jsonl"), "cut short or altered"),
    ],
)
def test_a_bad_bundle_gets_its_own_message_and_changes_nothing(lead, hill, monkeypatch, change, cause):
    monkeypatch.setattr(container, "LARGEST_CONTENT", 2_000_000)
    repack(path := bundle_of(hill), lead.settings.study_key, change)
    assert cause in merged(lead, path).refusal
    assert (held(lead), lead.post.laptops()) == ([], [])


def test_bad_files_block_no_other(lead, hill, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    data = bundle_of(hill).read_bytes()
    with make_lead(tmp_path / "other.axle") as other:
        exchange.write_bundle(other, stick / "a.axlebundle")
    (stick / "b.axlebundle").write_bytes(data[:-50])
    (stick / "c.axlebundle").write_bytes(data[:900] + bytes([data[900] ^ 1]) + data[901:])
    exchange.write_kit(lead, stick / "d.axlebundle")
    (stick / "e.axlebundle").write_bytes(b"")
    (stick / "f.AXLEBUNDLE").write_bytes(data)
    (stick / "._f.axlebundle").write_bytes(b"what macOS leaves on a stick")
    causes = ["another study", "cut short", "altered", "A kit.", "cut short", "3 new"]
    for result, cause in zip(exchange.merge(lead, [stick]).files, causes, strict=True):
        assert cause in result.summary
    assert held(lead) == held(hill)


def test_a_bad_record_is_set_aside_and_the_rest_go_in(lead, hill):
    def alter(members):
        members["sessions.jsonl"] = members["sessions.jsonl"].replace(b'"years"', b'"days"', 1)

    repack(path := bundle_of(hill), lead.settings.study_key, alter)
    result = merged(lead, path)
    assert result.sessions == {Outcome.REFUSED: 1, Outcome.NEW: 2}
    assert "doesn't match its id or hash" in result.summary


def test_a_stick_that_is_gone_leaves_the_sessions_waiting(hill, tmp_path):
    with pytest.raises(DriveError, match="Plug the drive back in"):
        exchange.write_bundle(hill, tmp_path / "gone" / "hill.axlebundle")
    assert len(overview(hill).to_hand_over) == 3


def test_stock_age_opens_a_bundle_that_reads_as_documented(lead, hill, tmp_path):
    keys.write_key(key := tmp_path / "key.txt", lead.settings.study_key)
    opened = subprocess.run([tool("age"), "-d", "-i", key, bundle_of(hill)], capture_output=True, check=True)
    with zipfile.ZipFile(io.BytesIO(opened.stdout)) as bundle:
        records = [json.loads(line) for line in bundle.open("sessions.jsonl")]
        assert json.load(bundle.open("manifest.json"))["counts"]["sessions"] == len(records) == 3
    for record in records:
        lines = (
            json.dumps(e, ensure_ascii=False, sort_keys=True, separators=(",", ":")) for e in record["events"]
        )
        assert hashlib.sha256("\n".join(lines).encode()).hexdigest() == record["hash"]


def test_an_update_reaches_only_confirmed_laptops_and_the_highest_number_wins(lead, hill, laptop):
    exchange.merge(lead, [bundle_of(hill)])
    first = update_for_all(lead)
    assert "wasn't made for this laptop" in merged(laptop("Stranger"), first).refusal
    vaults.amend(lead, scripted_study(name="Second thoughts"))
    lead.cards.decide(lead.cards.nth(None, 0), True)
    exchange.merge(hill, [update_for_all(lead), first])
    assert (hill.settings.version, len(hill.cards.decided(True))) == (lead.settings.version, 1)
    assert not overview(hill).unconfirmed
    with pytest.raises(BadInput, match="Only the lead vault"):
        exchange.write_update(hill, first)


def test_a_withdrawal_leaves_the_words_in_no_page_of_any_vault_or_backup(lead, hill, laptop, tmp_path):
    harbour = laptop("Harbour")
    (drive := tmp_path / "drive").mkdir()
    backups.use_drive(hill, drive)
    session = playing.play(playing.begin(hill), mark=MARK)
    add_sessions(hill, range(3, 12))
    hill.back_up()
    exchange.merge(lead, [bundle_of(hill), bundle_of(harbour)])
    approve_all(lead)
    exchange.merge(harbour, [old_update := update_for_all(lead)])
    assert MARK.encode() in decrypted_pages(harbour.path, PASSPHRASE)

    assert "recorded, not found here" in exchange.withdraw(harbour, session.start.receipt)[0]
    exchange.merge(lead, [bundle_of(harbour)])
    exchange.merge(hill, [update_for_all(lead)])
    exchange.merge(harbour, [old_update])
    vault_files = list(tmp_path.rglob("*.axle"))
    assert len(vault_files) >= 7
    assert not [path for path in vault_files if MARK.encode() in decrypted_pages(path, PASSPHRASE)]
    assert len(held(hill)) == len(held(lead)) == 12


def test_an_old_copy_put_back_in_its_place_does_not_undo_a_withdrawal(hill):
    [session] = add_sessions(hill, [9], mark=MARK)
    old = hill.path.read_bytes()
    exchange.withdraw(hill, session.start.receipt)
    hill.close()
    hill.path.write_bytes(old)
    with Vault.open(hill.path, PASSPHRASE) as vault:
        assert vault.sessions.get(session.id) is None
    assert MARK.encode() not in decrypted_pages(hill.path, PASSPHRASE)


def test_a_withdrawal_names_a_damaged_file_that_it_cannot_erase_from(hill):
    [session] = add_sessions(hill, [9])
    hill.back_up()
    hill.close()
    hill.path.write_bytes(hill.path.read_bytes()[:-100])
    vault, _ = backups.restore(hill.path, PASSPHRASE)
    with vault:
        assert places.damaged(hill.path)[0].name in exchange.withdraw(vault, session.start.receipt)[-1]
