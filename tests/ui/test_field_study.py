"""A whole study through the window alone: a researcher, two hosts and their participants."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from axle_desktop.records.events import Flag
from axle_desktop.records.session import Status
from axle_desktop.study.design import NO_MODEL
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import keys, places
from axle_desktop.workflows import analyse, exchange, packaged, vaults
from axle_ui import idle
from axle_ui.choices import Tick
from axle_ui.table import Table
from tests.support.editing import NAME, Researcher
from tests.support.sitting import Sitting
from tests.support.vaults import PASSPHRASE, add_sessions

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def host(computer, lead, tmp_path):
    """A laptop with three sessions, unlocked."""
    exchange.write_kit(lead, kit := tmp_path / "study.axlekit")
    with vaults.create_from_kit(tmp_path / "harbour.axle", kit, "Harbour", PASSPHRASE) as vault:
        add_sessions(vault, range(3))
        vault.back_up()
    laptop = computer("harbour")
    laptop.drop(vault.path)
    laptop.unlock(PASSPHRASE)
    return laptop


def test_a_study_goes_to_two_laptops_and_comes_back(person, computer, tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    office = computer("office")
    office.look("welcome")
    office.click("Start a study")
    person.type(office.window, "The study’s name", "Harbour voices")
    model = person.find(office.window, "The model that interviews at every site", QComboBox)
    model.setCurrentIndex(model.findData(NO_MODEL))
    office.note_passphrase()
    office.look("new-study")
    office.click("Seal finished sessions on the laptops")
    office.click("Save the key and begin…", tmp_path / "key.txt")
    office.go_to("Prepare a stick")
    for tick in office.window.workspace.pages["Prepare a stick"].findChildren(Tick):
        tick.setChecked(False)  # An app that this checkout has built.
    office.click("Write to a stick…", stick)
    assert "was read back whole" in office.reads

    laptops = []
    for site in ("Harbour", "Hill"):
        laptops.append(laptop := computer(site))
        laptop.drop(stick / "axle-setup-harbour-voices" / "harbour-voices.axlekit")
        person.type(laptop.window, "Name this site", site)
        laptop.note_passphrase()
        laptop.look("new-laptop")
        laptop.click("Finish setting up")
    harbour, hill = laptops

    def look(sitting):
        person.look(sitting.screen, f"session-{sitting.stage}")

    receipts, arms = [], set()
    while len(arms) < 2:
        start = harbour.seat(on_page=look).until().engine.here.session.start
        harbour.look("session-end")
        harbour.take_back()
        receipts.append(start.receipt)
        arms.add(start.arm)
    halfway = hill.seat().until(StepKind.ITEMS, labels=5)
    for caption in (halfway.words.stop.button, halfway.words.stop.keep):
        hill.look("session-stop")
        hill.click(caption)
    hill.take_back()
    harbour.look("home")
    assert f"{len(receipts)} of 20 complete" in harbour.reads
    assert f"Not handed over yet: {len(receipts)}" in harbour.reads

    for laptop in laptops:
        laptop.go_to("Hand over")
        laptop.click("Copy the sessions to a stick…", stick)
        assert "was read back whole" in laptop.reads
    hill.look("hand-over")
    (stick / "torn.axlebundle").write_bytes(next(stick.glob("hill*")).read_bytes()[:-40])
    office.drop(stick)
    office.look("sites")
    assert f"Sessions: {len(receipts)} new" in office.reads
    assert "torn.axlebundle is cut short" in office.reads and "Passed over" not in office.reads
    for site in ("Harbour", "Hill"):
        office.click(f"Confirm {site}")
    office.go_to("Cards")
    office.look("cards")
    office.click("Approve (A)")
    office.click("Reject (R)")

    hill.go_to("Withdraw")
    person.type(hill.window, "Receipt code", receipts[0].lower().replace("-", " "))
    hill.click("Erase their answers…", True)
    hill.look("withdraw")
    assert "recorded, not found here" in hill.reads
    hill.go_to("Hand over")
    hill.click("Copy the sessions to a stick…", stick)
    office.drop(*stick.glob("hill*"))
    assert f"{next(stick.glob('harbour*'))} still holds a withdrawn session" in office.reads
    office.click("Write an update…", tmp_path / "1.axleupdate")
    for laptop in laptops:
        laptop.drop(tmp_path / "1.axleupdate")
        assert "hasn’t confirmed having: 0" in laptop.reads
    assert len(harbour.vault.sessions.summaries()) == len(receipts) - 1

    statuses = sorted(each.status for each in office.vault.sessions.summaries())
    assert statuses == [Status.COMPLETE] * (len(receipts) - 1) + [Status.STOPPED]
    analyse.analyse(office.vault.dataset(), tmp_path / "report")
    assert json.loads((tmp_path / "report" / "results.json").read_text())

    office.go_to("Recovery")
    office.click("Choose a recovery file…", places.recovery(hill.vault.path))
    office.look("recovery")
    assert office.shown_code() == hill.passphrase


def test_the_first_page_offers_a_kit_that_came_with_the_app(computer, lead, tmp_path, monkeypatch):
    exchange.write_kit(lead, tmp_path / "study.axlekit")
    monkeypatch.setattr(packaged, "app_folder", lambda: tmp_path / "axle")
    laptop = computer("new")
    assert "Until you get a model" in laptop.reads
    laptop.click("Set up this laptop")
    assert lead.study.design.name in laptop.reads


def test_practice_needs_no_setting_up_and_keeps_nothing(person, computer, tmp_path):
    laptop = computer("new")
    laptop.click("Try a practice session")
    sitting = Sitting(person, laptop.window.session)
    laptop.window.showNormal()
    laptop.look("session-consent")
    folder = sitting.until(StepKind.NARRATIVE).engine.vault.path.parent
    laptop.click(sitting.words.handover.leave)
    assert "Try a practice session" in laptop.reads
    assert not folder.exists() and not list(tmp_path.rglob("*.axle"))


def test_a_session_that_was_left_is_resumed_from_the_home_page(person, host):
    sitting = host.seat().until(StepKind.ITEMS, labels=1)
    host.take_back()
    host.look("home-unfinished")
    host.click("Resume")
    host.click(sitting.words.handover.resume)
    assert "Post 2 of 10" in host.reads
    host.take_back()


def test_tab_follows_the_page_after_a_refresh_and_leads_into_a_session(qtbot, host):
    def tabbed():
        qtbot.keyClick(host.window.focusWidget(), Qt.Key.Key_Tab)
        return host.window.focusWidget().accessibleName() or host.window.focusWidget().text()

    host.window.activateWindow()
    qtbot.waitUntil(host.window.isActiveWindow)
    host.window.workspace.refresh()
    host.person.settle()
    host.person.find(host.window, "Lock").setFocus()
    stops = [tabbed() for _ in range(12)]
    assert stops.index("A: immigration") < stops.index("Start a session") < stops.index("Past sessions")
    assert host.seat().words.consent.agree == tabbed()
    host.take_back()


def test_a_host_sees_no_answer_arm_or_stratum_and_can_flag(person, host):
    shown = []
    for title in host.window.workspace.titles:
        host.go_to(title)
        host.look(f"laptop-{title}")
        shown += [host.reads, *(str(table.rows) for table in host.window.findChildren(Table))]
    session = next(host.vault.sessions.stream())
    for private in (session.labels[0].rationale, session.start.receipt, "elicitation", "control", "nonLE"):
        assert private not in "\n".join(shown)
    host.go_to("Past sessions")
    person.find(host.window, "Sessions on this computer", Table).selectRow(0)
    host.click("Distressed")
    assert [each.flags for each in host.vault.sessions.summaries()] == [set(), set(), {Flag.DISTRESSED}]


def test_the_readiness_check_says_what_to_do(host):
    host.go_to("Check this laptop")
    host.click("Check now")
    host.look("readiness")
    assert "Choose a second drive on the Backups page" in host.reads


def test_idle_pages_lock_and_a_session_does_not(person, qtbot, host, monkeypatch):
    vault = host.vault
    host.seat()
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0)
    host.window.findChild(idle.IdleWatch).check()
    assert host.window.session
    host.take_back()
    qtbot.waitUntil(lambda: host.window.workspace is None)
    monkeypatch.undo()
    host.unlock("a wrong guess")
    host.look("unlock")
    assert "That passphrase doesn't open" in host.reads
    host.unlock(PASSPHRASE)
    assert host.vault.path == vault.path


def test_a_damaged_vault_is_restored_in_one_step(person, host):
    path = host.vault.path
    host.click("Lock")
    path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    host.unlock(PASSPHRASE)
    host.look("damaged")
    assert "is damaged" in host.reads
    host.click("Restore from backups")
    assert len(host.vault.sessions.summaries()) == 3
    assert places.damaged(path)


def test_a_forgotten_passphrase_is_recovered_with_the_key_alone(person, computer, host, lead, tmp_path):
    host.click("Lock")
    host.click("I’ve forgotten it", True, tmp_path / "sent.recovery")
    keys.write_key(tmp_path / "key.txt", lead.settings.study_key)
    office = computer("office")
    office.click("Recover a passphrase")
    office.click("Choose a recovery file…", tmp_path / "sent.recovery", tmp_path / "key.txt")
    assert office.shown_code() == PASSPHRASE


def test_wiping_warns_of_every_unconfirmed_session_and_leaves_nothing(person, host, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    host.go_to("Backups")
    host.click("Choose a drive…", drive)
    assert list(drive.glob("*/*.axle"))
    host.click("Erase everything…", "no")
    assert person.told[-1].count("• The session from") == 3
    assert "Nothing was erased" in host.reads
    host.click("Erase everything…", " Erase ")
    assert not [*tmp_path.glob("*harbour.axle*"), *drive.iterdir()]


def test_a_host_can_save_a_file_for_help_from_an_open_a_locked_or_no_vault(person, host, tmp_path):
    out = tmp_path / "help.txt"
    host.go_to("Backups")
    for expected, then in (("3 complete", "Lock"), ("## Files", "Back to the start"), ("## Computer", None)):
        host.click("Save a file for help…", out)
        assert expected in out.read_text(encoding="utf-8") and str(out) in person.told[-1]
        if then:
            host.click(then)


def test_an_old_copy_put_back_says_what_it_regained_and_a_missing_drive_is_shown(person, host, tmp_path):
    path, old = host.vault.path, host.vault.path.read_bytes()
    (drive := tmp_path / "drive").mkdir()
    host.go_to("Backups")
    host.click("Choose a drive…", drive)
    add_sessions(host.vault, [3])
    host.click("Lock")
    path.write_bytes(old)
    drive.rename(tmp_path / "in a drawer")
    host.unlock(PASSPHRASE)
    assert "held work that this vault lacked" in person.told[-1]
    assert len(host.vault.sessions.summaries()) == 4
    assert "The second drive" in host.reads
    host.look("home-without-drive")
    host.go_to("Backups")
    host.look("backups-without-drive")
    host.go_to("Hand over")
    host.click("Copy the sessions to a stick…", tmp_path)
    host.look("hand-over-own-disk")
    assert "not on a stick" in host.reads and "eject" not in host.reads


def test_edits_that_are_not_saved_are_named_wherever_a_kit_could_be_written(person, computer, lead):
    office = computer("office")
    office.window.enter(lead)
    office.window.workspace.go_to("Study")
    if office.window.workspace.pages["Study"].editor is None:
        office.click("Write it out again")
    editor = Researcher(person, office.window.workspace.go_to("Study").editor)
    editor.type(NAME, "Another name")
    office.go_to("Prepare a stick")
    office.look("stick-not-saved")
    assert "changes that aren’t saved" in office.reads
    office.click("Go to Design")
    while office.window.workspace.unsaved:
        office.click("Undo")
    office.go_to("Sites")
    assert "changes that aren’t saved" not in office.reads


def test_a_hand_over_is_not_praised_once_it_is_out_of_date(host, tmp_path):
    host.go_to("Hand over")
    host.click("Copy the sessions to a stick…", tmp_path)
    assert "was read back whole" in host.reads
    host.go_to("Withdraw")
    host.go_to("Hand over")
    assert "was read back whole" not in host.reads
