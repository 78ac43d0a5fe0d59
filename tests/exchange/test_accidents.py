"""Work arrives, or someone is told, whatever people and laptops do on the way."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from axle_desktop import clock
from axle_desktop.exchange import kits
from axle_desktop.records.log import Outcome, canonical, digest
from axle_desktop.records.session import Session, Status
from axle_desktop.vault import drives, places
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange, vaults
from axle_desktop.workflows.overview import at_risk, overview
from tests.histories.disks import clock_at_1970, no_room_in
from tests.histories.product import Product
from tests.support.commands import axle
from tests.support.leaks import decrypted_pages
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of, held, made_up_session, scripted_study
from tests.support.zips import repack


@pytest.fixture
def hill(laptop):
    add_sessions(vault := laptop("Hill"), range(3))
    return vault


@pytest.fixture
def stick(tmp_path):
    (folder := tmp_path / "stick").mkdir()
    return folder


def clone_of(vault, tmp_path):
    (tmp_path / "clone").mkdir()
    return Vault.open(shutil.copy(vault.path, tmp_path / "clone" / vault.path.name), PASSPHRASE)


def send_update(lead, *laptops):
    exchange.confirm_codes(lead, ["all"], bool)
    written = exchange.write_update(lead, lead.path.with_name(exchange.update_name(lead)))
    for each in laptops:
        assert exchange.merge(each, [written.path]).clean
    return written


def test_clones_never_write_over_each_others_bundles(lead, hill, stick, tmp_path):
    with clone_of(hill, tmp_path) as clone:
        add_sessions(hill, [3])
        add_sessions(clone, [4])
        assert exchange.bundle_name(hill) != exchange.bundle_name(clone)
        for _ in range(2):
            assert exchange.write_bundle(hill, stick / "today.axlebundle").warnings == []
        [told] = exchange.write_bundle(clone, stick / "today.axlebundle").warnings
    assert "today (earlier 1).axlebundle" in told
    assert exchange.merge(lead, [stick]).clean and len(held(lead)) == 5


def test_a_finished_session_counts_over_a_longer_abandoned_copy(lead, hill, tmp_path):
    whole = made_up_session(hill.versions.current, 9)
    hill.merge_session(Session(whole.events[:-1]), local=True)
    with clone_of(hill, tmp_path) as clone:
        Product().abandon(clone, whole.id, len(whole.events))
        hill.merge_session(whole)
        exchange.merge(lead, [bundle_of(hill), bundle_of(clone)])
    assert lead.sessions.get(whole.id).status is Status.COMPLETE
    assert len(lead.sessions.copies(whole.id)) == 2


def test_a_bundle_on_the_laptops_own_disk_is_said_to_be_there(hill, stick, monkeypatch):
    assert "not on a stick" in exchange.hand_over(hill, stick).warnings[0]
    assert len(overview(hill).to_hand_over) == 3
    monkeypatch.setattr(drives, "same_disk", lambda one, other: False)
    assert exchange.hand_over(hill, stick).warnings == overview(hill).to_hand_over == []


def test_a_folder_gives_up_every_bundle_but_those_in_its_trash_and_names_the_rest(lead, laptop, stick):
    hill = laptop("Hill")
    names = [
        "a.zip",
        "b.axlebundle (1)",
        "c",
        "d.axleupdate",
        "1/2/3/4/5/6/e.axlebundle",
        ".hidden/f.axlebundle",
    ]
    trash = [".Trashes/501/g.axlebundle", ".Trash-1000/files/h.axlebundle", "$RECYCLE.BIN/S-1/$R1.axlebundle"]
    for number, name in enumerate(names + trash):
        add_sessions(hill, [number])
        (stick / name).parent.mkdir(parents=True, exist_ok=True)
        bundle_of(hill).rename(stick / name)
    (stick / "notes.txt").write_text("Back on Tuesday")
    (stick / "._a.zip").write_bytes(b"\0\5\26\7")
    merged = exchange.merge(lead, [stick])
    assert merged.clean and len(merged.files) == len(held(lead)) == len(names)
    in_trash, others = merged.warnings
    assert in_trash.count(".axlebundle") == 3 and others.endswith(": notes.txt.")


@pytest.mark.parametrize("hears_first", [False, True], ids=["restored", "an old copy on another computer"])
def test_laptops_follow_a_lead_that_has_lost_some_of_its_history(lead, hill, tmp_path, hears_first):
    exchange.merge(lead, [bundle_of(hill)])
    old = shutil.copytree(places.backup_folder(lead.path), tmp_path / "old")
    for name in ("Second", "Third", "Fourth"):
        vaults.amend(lead, scripted_study(name=name))
        send_update(lead, hill)
    (tmp_path / "new").mkdir()
    path = tmp_path / "new" / "lead.axle"
    if hears_first:
        again = Vault.open(shutil.copy(places.backups_in(old)[0], path), PASSPHRASE)
    else:
        again = backups.restore(path, PASSPHRASE, old)[0]
    with again:
        vaults.amend(again, scripted_study(name="After the flood"))
        if hears_first:
            assert (
                "further on than this vault remembers" in exchange.merge(again, [bundle_of(hill)]).warnings[0]
            )
        send_update(again, hill)
        assert (hill.settings.version, hill.settings.update_number) == (
            again.settings.version,
            again.settings.update_number,
        )


def test_sessions_that_a_restored_lead_has_lost_are_to_be_handed_over_again(lead, hill, tmp_path):
    exchange.merge(lead, [bundle_of(hill)])
    old = shutil.copytree(places.backup_folder(lead.path), tmp_path / "old")
    [later] = add_sessions(hill, [3])
    exchange.merge(lead, [bundle_of(hill)])
    send_update(lead, hill)
    assert not at_risk(hill)
    with backups.restore(tmp_path / "again.axle", PASSPHRASE, old)[0] as again:
        send_update(again, hill)
    assert [each.id for each in overview(hill).to_hand_over] == [later.id]


def test_wiping_warns_of_a_withdrawal_until_the_lead_acknowledges_it(lead, hill):
    exchange.merge(lead, [bundle_of(hill)])
    exchange.withdraw(hill, next(hill.sessions.stream()).start.receipt)
    never_delivered = bundle_of(hill)
    send_update(lead, hill)
    assert at_risk(hill)[0] == "Withdrawals that the researcher hasn't confirmed hearing of: 1."
    exchange.merge(lead, [never_delivered])
    send_update(lead, hill)
    assert at_risk(hill) == []


def test_wiping_warns_of_a_coders_work(lead, tmp_path):
    (product := Product()).make_coder(tmp_path / "coder.axle", lead)
    with Vault.open(tmp_path / "coder.axle", PASSPHRASE) as coder:
        product.code(coder, 1)
        assert "no bundle has taken: 1" in at_risk(coder)[0]
        bundle_of(coder)
        assert "ask the researcher" in at_risk(coder)[-1]


def test_a_card_that_one_copy_of_the_lead_rejects_is_rejected_until_someone_decides(lead, tmp_path):
    add_sessions(lead, [0])
    lead.cards.decide(card := lead.cards.nth(None, 0), True)
    with clone_of(lead, tmp_path) as clone:
        clone.cards.decide(card, False)
        exchange.merge(lead, [bundle := bundle_of(clone)])
    assert lead.cards.decided(False) == [card]
    lead.cards.decide(card, True)
    exchange.merge(lead, [bundle])
    assert lead.cards.decided(True) == [card]


def test_a_laptop_with_no_room_still_hands_over_without_the_withdrawn(lead, hill, stick):
    old = hill.path.read_bytes()
    exchange.withdraw(hill, next(hill.sessions.stream()).start.receipt)
    hill.close()
    hill.path.write_bytes(old)
    with no_room_in({hill.path.parent}):
        told = axle("bundle", hill.path, "--out", stick / "a.axlebundle")
    assert "Sessions: 2" in told.stdout and "open for reading only" in told.stderr
    assert hill.path.read_bytes() == old
    assert exchange.merge(lead, [stick]).clean and len(held(lead)) == 2


def test_a_clock_at_1970_stops_no_file(lead, hill, stick, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(1970, 1, 1, tzinfo=UTC))
    with clock_at_1970():
        exchange.write_kit(lead, stick / "a.axlekit")
        exchange.hand_over(hill, stick)
        assert exchange.merge(lead, [stick]).clean
        send_update(lead, hill)
    assert held(lead) == held(hill) and not overview(hill).unconfirmed


def spoil_an_event(vault):
    session = next(vault.sessions.stream())
    copy = next(each.copy for each in vault.sessions.summaries() if each.id == session.id)
    with vault.transaction() as connection:
        connection.exec_driver_sql(f"UPDATE events SET line = '{{oops' WHERE copy = {copy} AND position = 3")
    return session


@pytest.mark.parametrize("reopened", [False, True])
def test_a_bad_stored_event_stops_no_export_bundle_or_withdrawal(lead, hill, tmp_path, reopened):
    session = spoil_an_event(hill)
    if reopened:
        hill.close()
        told = axle("export", hill.path, "--format", "csv", "--out", tmp_path / "csv").stderr
        assert "Sessions that can't be read" in told
    with Vault.open(hill.path, PASSPHRASE) if reopened else hill as vault:
        assert len(list(vault.dataset().sessions())) == 2
        exchange.merge(lead, [bundle_of(vault)])
        [kept] = lead.sessions.unreadable()
        assert len(held(lead)) == 2 and kept.lines[4:] == session.lines[4:]
        assert exchange.withdraw(vault, session.start.receipt)[0] == "The session is erased."
        exchange.merge(lead, [bundle_of(vault)])
        assert lead.sessions.unreadable() == vault.sessions.unreadable() == []


def test_a_bad_stored_event_is_mended_from_a_backup(hill):
    hill.back_up()
    session = spoil_an_event(hill)
    hill.close()
    with Vault.open(hill.path, PASSPHRASE) as vault:
        assert vault.sessions.get(session.id) == session


@pytest.mark.parametrize("number", ["1e999", str(10**30)])
def test_a_number_out_of_all_range_is_set_aside_and_blocks_nothing(lead, hill, laptop, stick, number):
    def spoil(members):
        first, *rest = map(json.loads, members["sessions.jsonl"].splitlines())
        first["events"][1]["seconds"] = 10**30
        first["hash"] = digest(map(canonical, first["events"]))
        members["sessions.jsonl"] = "".join(f"{json.dumps(each)}\n" for each in [first, *rest])
        members["ledgers.jsonl"] = members["ledgers.jsonl"].replace(b"12345", number.encode())

    Product().code(hill, 12345)
    repack(bundle_of(hill).rename(stick / "a.axlebundle"), lead.settings.study_key, spoil)
    add_sessions(harbour := laptop("Harbour"), [7])
    bundle_of(harbour).rename(stick / "b.axlebundle")
    spoiled, sound = exchange.merge(lead, [stick]).files
    assert (spoiled.sessions, spoiled.set_aside) == ({Outcome.REFUSED: 1, Outcome.NEW: 2}, 2)
    assert sound.sessions == {Outcome.NEW: 1} and lead.ledgers.all() == []


def test_the_lead_forgets_which_file_brought_a_withdrawn_person(lead, laptop, stick):
    [session] = add_sessions(hill := laptop("Hill"), [0])
    exchange.merge(lead, [path := bundle_of(hill).rename(stick / "zebrafinch.axlebundle")])
    exchange.merge(lead, [bundle_of(hill)])
    assert str(path) in " ".join(exchange.withdraw(lead, session.start.receipt))
    assert str(path) in exchange.merge(lead, [path]).warnings[0]
    assert lead.post.arrivals() == []
    for file in (lead.path, *places.backups(lead.path)):
        assert str(path).encode() not in decrypted_pages(file, PASSPHRASE)


def test_the_lead_names_the_laptops_that_cannot_read_a_newer_format(lead, hill, laptop, stick, monkeypatch):
    def as_release_1(members):
        manifest = json.loads(members["manifest.json"])
        del manifest["version"], manifest["amendment"]
        members["manifest.json"] = json.dumps(manifest | {"format": 1})

    repack(old := bundle_of(hill), lead.settings.study_key, as_release_1)
    assert exchange.merge(lead, [old, bundle_of(laptop("Harbour"))]).clean
    monkeypatch.setattr(kits, "format_needed", lambda store: 1)
    assert send_update(lead).warnings == []
    monkeypatch.setattr(kits, "format_needed", lambda store: 2)
    for [told] in (send_update(lead).warnings, exchange.write_kit(lead, stick / "a.axlekit").warnings):
        assert "need the new app" in told and "Hill" in told and "Harbour" not in told
