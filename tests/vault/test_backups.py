"""Backups among copies, clones, restores and drives that are full, missing or not what they seem."""

import errno
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import pytest
import sqlcipher3

from axle_desktop import files
from axle_desktop.errors import BadInput
from axle_desktop.vault import database, drives, places, tombstones
from axle_desktop.vault.store import Store
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange, vaults
from tests.histories.disks import no_room_in
from tests.support.commands import axle
from tests.support.leaks import decrypted_pages
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of, held, scripted_study

MARK = "zebrafinch"


@pytest.fixture
def drive(lead, tmp_path):
    (folder := tmp_path / "drive").mkdir()
    backups.use_drive(lead, folder)
    return folder


def sit(vault, *seeds, **details):
    sessions = []
    for seed in seeds:
        sessions += add_sessions(vault, [seed], **details)
        vault.back_up()
    return sessions


def withdraw(vault, session):
    return " ".join(exchange.withdraw(vault, session.start.receipt))


def sessions_in(backup):
    with Store.peek(backup, PASSPHRASE) as store:
        return len(held(store))


def restored(path, drive=None):
    vault, merged = backups.restore(path, PASSPHRASE, drive)
    with vault:
        return {each.id for each in vault.sessions.summaries()}, merged


def test_an_old_copy_put_back_regains_the_later_sessions_and_says_so(lead):
    [first] = sit(lead, 0)
    old = lead.path.read_bytes()
    later = sit(lead, *range(1, 6))
    withdraw(lead, first)
    lead.close()
    lead.path.write_bytes(old)
    told = axle("status", lead.path)
    assert "Sessions: 5" in told.stdout and "held work that this vault lacked" in told.stderr
    assert restored(lead.path)[0] == {each.id for each in later}


def test_a_withdrawal_rewrites_each_backup_and_keeps_the_rest_of_it(lead, drive):
    [leaving] = sit(lead, 0, mark=MARK)
    sit(lead, 1, 2)
    withdraw(lead, leaving)
    for folder in (places.backup_folder(lead.path), drives.find(lead.settings)):
        assert list(map(sessions_in, places.backups_in(folder))) == [2, 2, 1, 0, 0]
    assert not [
        each for each in backups.backups_of(lead) if MARK.encode() in decrypted_pages(each, PASSPHRASE)
    ]


def test_restoring_past_a_damaged_newest_backup_finds_the_drives_sound_one(lead, drive):
    withdraw(lead, sit(lead, 0)[0])
    [later] = sit(lead, 1)
    lead.close()
    for path in (lead.path, places.backups(lead.path)[0]):
        path.write_bytes(bytes(4096) + path.read_bytes()[4096:])
    assert restored(lead.path)[0] == {later.id}


def test_with_no_backup_at_all_the_readable_part_of_a_vault_is_restored(lead):
    sessions = add_sessions(lead, range(6))
    lead.close()
    lead.path.write_bytes(lead.path.read_bytes()[:-4096])
    found, merged = restored(lead.path)
    assert len(found & {each.id for each in sessions}) >= 4 and merged.troubles


def test_clones_that_share_a_drive_keep_each_others_work_and_withdrawals(lead, drive, tmp_path):
    (tmp_path / "clone").mkdir()
    with Vault.open(shutil.copy(lead.path, tmp_path / "clone" / "lead.axle"), PASSPHRASE) as clone:
        staying, leaving = sit(lead, 0, 1)
        withdraw(lead, leaving)
        theirs = sit(clone, *range(2, 9))
        assert not next(each for each in clone.sessions.summaries() if each.id == staying.id).local
    assert tombstones.read_list(drives.find(lead.settings) / places.WITHDRAWN) == {leaving.id}
    assert restored(tmp_path / "new.axle", drive)[0] == {each.id for each in [staying, *theirs]}


def test_a_full_drive_is_said_to_hold_the_person_until_it_is_rewritten(lead, drive, tmp_path):
    [session] = sit(lead, 0)
    with no_room_in({drive}):
        assert "may still hold withdrawn answers" in withdraw(lead, session)
        lead.close()
        assert "may still hold withdrawn answers" in axle("status", lead.path).stderr
    assert not axle("status", lead.path).stderr
    assert restored(tmp_path / "new.axle", drive)[0] == set()


def test_a_drive_too_full_for_a_backup_still_learns_of_the_withdrawal(lead, drive, tmp_path, monkeypatch):
    [session] = sit(lead, 0)
    write, copy = database.Database.copy_to, shutil.copyfile

    def unless_on_drive(work):
        def attempt(source, target):
            if drive in target.parents:
                raise files.explain(OSError(errno.ENOSPC, "full"), target)
            return work(source, target)

        return attempt

    with monkeypatch.context() as patch:
        patch.setattr(database.Database, "copy_to", unless_on_drive(write))
        patch.setattr(shutil, "copyfile", unless_on_drive(copy))
        assert "no room" in withdraw(lead, session)
    assert restored(tmp_path / "new.axle", drive)[0] == set()


def test_an_empty_mount_folder_or_another_stick_is_not_the_drive(lead, drive, laptop, tmp_path):
    [session] = sit(lead, 0)
    exchange.merge(lead, [bundle_of(laptop("Hill"))])
    real = drive.rename(tmp_path / "in a drawer")
    shutil.copytree(real, drive, ignore=shutil.ignore_patterns(drives.MARK))
    before = sorted(drive.rglob("*"))
    assert "may still hold withdrawn answers" in withdraw(lead, session)
    assert "second drive" in " ".join(vaults.amend(lead, scripted_study(name="Again")))
    lead.close()
    assert "second drive" in axle("status", lead.path).stderr
    assert (
        "second drive"
        in axle("update", lead.path, "--out", tmp_path / "1.axleupdate", "--confirm", "all").stderr
    )
    assert sorted(drive.rglob("*")) == before


def test_the_drive_is_found_under_another_letter(lead, drive, tmp_path, monkeypatch):
    [session] = sit(lead, 0)
    monkeypatch.setattr(drives, "_mount_points", lambda: [tmp_path / "F"])
    drive.rename(tmp_path / "F")
    assert withdraw(lead, session) == "The session is erased."
    assert not any(map(sessions_in, (tmp_path / "F").rglob("*.axle")))


def test_a_drive_that_cannot_be_read_blocks_nothing(lead, drive, monkeypatch):
    [session] = sit(lead, 0)

    def locked(work):
        def attempt(path, *more, **options):
            if str(drive) in str(path):
                raise OSError(errno.EIO, "locked")
            return work(path, *more, **options)

        return attempt

    for name in ("stat", "listdir", "scandir"):
        monkeypatch.setattr(os, name, locked(getattr(os, name)))
    monkeypatch.setattr(Path, "open", locked(Path.open))
    assert "second drive" in withdraw(lead, session)
    lead.close()
    assert "Withdrawn: 1" in axle("status", lead.path).stdout
    assert not any(map(sessions_in, places.backups(lead.path)))


def test_a_network_shares_name_goes_in_the_path_where_sqlite_takes_it():
    address = database.address(PureWindowsPath(r"\\nas\study data\a.axle"), "ro")
    assert address == "file:////nas/study%20data/a.axle?mode=ro"
    with pytest.raises(sqlcipher3.OperationalError, match="unable to open"):  # Not "invalid uri authority".
        sqlcipher3.connect(address, uri=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows it")
def test_folders_whose_names_are_not_utf_8_work_throughout(tmp_path, no_models):
    (odd := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    (drive := odd / "drive").mkdir()
    axle("study", "init", odd / "study")
    axle(
        "create",
        lead := odd / "lead.axle",
        "--study",
        odd / "study",
        "--key-out",
        odd / "key",
        "--model",
        "none",
    )
    with Vault.open(lead, PASSPHRASE) as vault:
        backups.use_drive(vault, drive)
        staying, leaving = sit(vault, 0, 1)
        bundle = bundle_of(vault).rename(odd / os.fsdecode(b"\xff.axlebundle"))
    assert "2 already had" in axle("merge", lead, bundle).stdout
    assert "still holds" in axle("withdraw", lead, leaving.start.receipt).stdout
    assert restored(odd / "new.axle", drive)[0] == {staying.id}


@pytest.mark.parametrize("vault_is", ["gone", "damaged"])
def test_a_leftover_journal_is_not_replayed_into_the_restored_file(lead, tmp_path, vault_is):
    sessions = sit(lead, 0, 1)
    with pytest.raises(ZeroDivisionError), lead.transaction() as connection:
        connection.exec_driver_sql("PRAGMA cache_size = 1")
        connection.exec_driver_sql("UPDATE events SET line = line || ' '")
        journal = places.journal(lead.path).read_bytes()
        raise ZeroDivisionError
    sessions += sit(lead, 2, 3)
    lead.close()
    lead.path.unlink() if vault_is == "gone" else lead.path.write_bytes(b"")
    places.journal(lead.path).write_bytes(journal)
    assert restored(lead.path)[0] == {each.id for each in sessions}


def test_a_shared_drive_with_one_passphrase_asks_which_vault_is_meant(drive, laptop, tmp_path):
    backups.use_drive(laptop("Hill"), drive)
    with pytest.raises(BadInput, match="backups of 2 vaults"):
        backups.restore(tmp_path / "new.axle", PASSPHRASE, drive)


def test_wiping_copes_with_the_twins_that_macos_deletes_along_with_their_files(lead, drive, monkeypatch):
    for path in list(drive.rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
    unlink = os.unlink

    def with_twin(path, *, dir_fd=None):
        unlink(path, dir_fd=dir_fd)
        with suppress(FileNotFoundError):
            unlink(Path(path).with_name(f"._{Path(path).name}"), dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", with_twin)
    assert vaults.wipe(lead) == []
    assert not list(drive.iterdir()) and not list(lead.path.parent.glob("*lead.axle*"))
