"""Sealing, judged from outside: by bare SQLCipher with the host's passphrase, and by the stock `age`."""

import base64
import gzip
import json
import random
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import sqlcipher3

import axle_desktop
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.records import events as ev
from axle_desktop.records.session import Status
from axle_desktop.session.engine import Setup
from axle_desktop.session.made_up import MadeUpPerson
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import keys, places, sealing
from axle_desktop.vault.errors import WrongPassphrase
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange, hosting, overview, study_key, vaults
from tests.support.commands import axle
from tests.support.leaks import decrypted_pages
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of, merged, scripted_study, update_for_all
from tests.support.zips import members_of

SECRET = "zanzibar"


def leaking(*folders):
    found = [path for folder in folders for path in folder.rglob("*.axle")]
    assert found
    return [path for path in found if SECRET.encode() in decrypted_pages(path, PASSPHRASE)]


@pytest.fixture
def hill(lead, laptop):
    vaults.amend(lead, scripted_study(options={"approved_cards_only": True, "several_sittings": True}))
    study_key.start_sealing(lead)
    return laptop("Hill")


def begin(vault, labels):
    """A session with the secret in each rationale so far, and in a draft."""
    engine, person = hosting.Station().begin(vault, Setup("A")), MadeUpPerson(random.Random(1))
    engine.consent()
    while len(engine.here.session.labels) < labels:
        if engine.here.waiting:
            engine.deliver(engine.next_job()())
            continue
        event = person.action(engine.here)
        if engine.here.at is StepKind.ITEMS:
            event = event.with_answers(
                event.answers | {"rationale": f"{event.answers['rationale']} {SECRET}"}
            )
        engine.submit(event)
    engine.save_draft(engine.here.page, {"text": f"unsent {SECRET}"})
    return engine, person


def test_turning_it_on_mid_study_leaves_no_answer_in_any_page_of_the_vault_or_its_backups(
    lead, laptop, tmp_path
):
    vaults.amend(lead, scripted_study(options={"approved_cards_only": True}))
    hill, drive = laptop("Hill"), tmp_path / "drive"
    drive.mkdir()
    backups.use_drive(hill, drive)
    sessions = []
    for seed in range(3):
        sessions += add_sessions(hill, [seed], mark=SECRET)
        hill.back_up()
    merged(lead, bundle_of(hill))
    assert len(leaking(hill.path.parent, drive)) == 7
    study_key.start_sealing(lead)
    assert not exchange.merge(hill, [update_for_all(lead)]).warnings
    assert not leaking(hill.path.parent, drive)
    counts = overview.overview(hill)
    assert [each.status for each in counts.sessions] == [Status.COMPLETE] * 3 and not counts.unconfirmed
    with Vault.peek(places.backups(hill.path)[1], PASSPHRASE) as older:
        assert older.sealed.ids() == {each.id for each in sessions}


def test_a_release_1_laptop_is_sealed_with_the_backup_from_before_its_migration(tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "formats" / "1", tmp_path / "old")
    with Vault.open(old / "lead.axle", PASSPHRASE) as lead, Vault.open(old / "site.axle", PASSPHRASE) as site:
        over = [each for each in site.sessions.stream() if each.status is Status.COMPLETE]
        merged(lead, bundle_of(site))
        study_key.start_sealing(lead)
        merged(site, update_for_all(lead))
        for path in [site.path, *places.backups(site.path)]:
            pages = decrypted_pages(path, PASSPHRASE)
            assert over and not any(each.start.receipt.encode() in pages for each in over)


def test_the_lead_gets_every_event_and_the_hosts_later_flag_and_acknowledges_them(lead, hill):
    [session] = add_sessions(hill, [1], mark=SECRET)
    hill.back_up()
    hosting.flag(hill, session.id, ev.Flag.HELPED, True)
    assert overview.overview(hill).sessions[0].flags == {ev.Flag.HELPED}
    merged(lead, bundle_of(hill))
    arrived = lead.sessions.get(session.id)
    assert arrived.events[:-1] == session.events and arrived.flags == {ev.Flag.HELPED}
    assert overview.at_risk(hill)
    merged(hill, update_for_all(lead))
    assert not overview.at_risk(hill)
    assert exchange.withdraw(hill, session.start.receipt)[0] == "The session is erased."
    assert not hill.sealed.ids() and hill.tombstones.get(session.id).arm == session.start.arm


@pytest.mark.skipif(not shutil.which("age"), reason="age isn't installed")
def test_the_stock_tool_opens_a_sealed_session(lead, hill, tmp_path):
    [session] = add_sessions(hill, [1])
    hill.back_up()
    keys.write_key(key := tmp_path / "key.txt", lead.settings.study_key)
    content = json.loads(members_of(bundle_of(hill), lead.settings.study_key)["sealed.jsonl"])["content"]
    done = subprocess.run(["age", "-d", "-i", key], input=base64.b64decode(content), capture_output=True)
    assert tuple(gzip.decompress(done.stdout).decode().split("\n")) == session.lines


def test_shared_rationales_stay_as_cards_only_where_the_study_shows_local_ones(lead, laptop):
    study_key.start_sealing(lead)
    [session] = add_sessions(open_site := laptop("Harbour"), [1])
    open_site.back_up()
    assert open_site.sealed.ids() and open_site.cards.counts()[None] == len(session.shared_items)


def test_a_waiting_session_opens_only_to_its_long_code_and_keeps_its_draft(lead, hill):
    engine, person = begin(hill, labels=2)
    hill.back_up()
    engine.submit(ev.SittingEnded())
    session = engine.here.session
    assert not engine.finish() and not leaking(hill.path.parent)
    assert len(session.start.receipt.replace("-", "")) == 21
    early = bundle_of(hill)
    with pytest.raises(BadInput, match="sealed"):
        hosting.Station().resume(hill, session.id)
    engine = hosting.Station().resume_by_receipt(hill, session.start.receipt.lower())
    while engine.here.at != "items":
        engine.submit(person.action(engine.here))
    assert engine.draft() == {"text": f"unsent {SECRET}"} and not engine.wants_code
    whole = engine.play(person.action)
    assert not engine.finish() and not leaking(hill.path.parent)
    backups.restore_into(hill)
    assert [each.status for each in hill.summaries(every_copy=True)] == [Status.COMPLETE]
    exchange.merge(lead, [bundle_of(hill), early])
    assert lead.sessions.copies(whole.id) == [whole.lines]


def test_an_unfinished_session_wants_its_code_and_is_sealed_when_the_host_ends_it(hill):
    session = begin(hill, labels=1)[0].here.session
    engine = hosting.Station().resume(hill, session.id)
    assert engine.wants_code and not engine.take_code(PASSPHRASE) and engine.take_code(session.start.receipt)
    assert not engine.finish() and leaking(hill.path.parent)
    assert not hosting.close_abandoned(hill, session.id) and not leaking(hill.path.parent)


def test_a_waiting_session_that_the_host_ends_reaches_the_lead_as_stopped(lead, hill):
    (engine := begin(hill, labels=1)[0]).submit(ev.SittingEnded())
    engine.finish()
    hosting.close_abandoned(hill, (session := engine.here.session).id)
    with pytest.raises(BadInput, match="is over"):
        hosting.Station().resume_by_receipt(hill, session.start.receipt)
    merged(lead, bundle_of(hill))
    assert lead.sessions.get(session.id).status is Status.STOPPED


def test_nothing_is_erased_unless_the_sealed_copy_reads_back(hill, monkeypatch):
    [session] = add_sessions(hill, [1])
    encrypted = sealing.encrypted
    monkeypatch.setattr(sealing, "encrypted", lambda lines, to: encrypted(lines, to)[:-1])
    assert "aren't sealed yet" in hill.back_up()[0]
    assert hill.sessions.get(session.id) == session and not hill.sealed.ids()


def test_reading_a_sealed_laptop_takes_the_key_and_leaves_it_sealed(lead, hill, tmp_path):
    add_sessions(hill, range(2), mark=SECRET)
    vaults.close(hill)
    keys.write_key(key := tmp_path / "key.txt", lead.settings.study_key)
    for command in (["export", "--format", "csv"], ["analyse"]):
        assert "--key" in axle(*command, hill.path, "--out", tmp_path / "out", fails=True).output
    axle("export", hill.path, "--format", "csv", "--out", tmp_path / "out", "--key", key)
    assert SECRET in (tmp_path / "out" / "annotations.csv").read_text(encoding="utf-8")
    assert len(axle_desktop.load(hill.path, PASSPHRASE, key=key).sessions) == 2
    assert "Sealed: 2" in axle("status", hill.path).output and not leaking(hill.path.parent)


def test_the_key_is_proved_only_by_a_true_copy_away_from_this_disk(lead, tmp_path):
    study_key.start_sealing(lead)
    paper = study_key.for_paper(lead)
    for attempt in (
        lambda: study_key.copy_to_drive(lead, tmp_path),
        lambda: study_key.copy_from_paper(lead, paper[:-1]),
        lambda: study_key.require_copy(lead),
    ):
        with pytest.raises(BadInput):
            attempt()
    study_key.copy_from_paper(lead, paper.lower())
    study_key.require_copy(lead)
    (typed := tmp_path / "typed.txt").write_text(paper)
    assert keys.read_key(typed) == lead.settings.study_key


def test_a_pin_gives_way_to_the_passphrase_after_five_wrong_tries(lead):
    assert not lead.admits("")
    vaults.set_pin(lead, "٤٨٢٦")
    for wrong in (4, 5):
        assert not any(lead.admits("0000") for _ in range(wrong))
        assert lead.admits("4826") is (wrong < 5)
    assert lead.admits(PASSPHRASE) and lead.admits("4826") and not lead.accepts("4826")


def opens(path, passphrase):
    with closing(sqlcipher3.connect(path)) as connection:
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f"PRAGMA key = '{passphrase}'")
        try:
            return bool(connection.execute("SELECT count(*) FROM settings").fetchone())
        except sqlcipher3.Error:
            return False


def test_a_new_passphrase_reaches_every_backup_and_recovery_file_even_on_a_drive_that_was_away(
    lead, tmp_path
):
    (drive := tmp_path / "drive").mkdir()
    sessions, key = add_sessions(lead, range(2)), lead.settings.study_key
    backups.use_drive(lead, drive)
    away = drive.rename(tmp_path / "away")
    with pytest.raises(AxleError):
        vaults.change_passphrase(lead, "not it", "new words")
    assert "open with the old passphrase" in " ".join(vaults.change_passphrase(lead, PASSPHRASE, "new words"))
    lead.close()
    away.rename(drive)
    with pytest.raises(WrongPassphrase):
        Vault.open(lead.path, PASSPHRASE)
    with Vault.open(lead.path, "new words") as again:
        assert [again.sessions.get(each.id) for each in sessions] == sessions
    held = list(tmp_path.rglob("*.axle"))
    assert len(held) > 4 and all(opens(path, "new words") and not opens(path, PASSPHRASE) for path in held)
    assert {keys.recover(path, key) for path in tmp_path.rglob("*.recovery")} == {"new words"}


def test_a_former_passphrase_is_called_wrong_although_an_old_backup_still_has_it(lead):
    lead.back_up()
    before = (oldest := places.backups(lead.path)[-1]).read_bytes()
    vaults.change_passphrase(lead, PASSPHRASE, "new words")
    lead.close()
    oldest.write_bytes(before)
    with pytest.raises(WrongPassphrase):
        Vault.open(lead.path, PASSPHRASE)
