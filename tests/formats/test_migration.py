import json
import shutil
from pathlib import Path

import pytest

from axle_desktop.vault import drives, migrations, places
from axle_desktop.vault.store import Store
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange
from tests.formats.make import contents
from tests.histories.disks import no_room_in
from tests.support.leaks import decrypted_pages
from tests.support.vaults import PASSPHRASE
from tests.support.zips import members_of


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).with_name("1"), tmp_path / "old")


def expected(old, name):
    return json.loads((old / "expected.json").read_bytes())[name]


def test_a_vault_is_backed_up_in_its_old_format_first(old):
    with Vault.open(old / "site.axle", PASSPHRASE) as vault:
        assert vault.database.format() == migrations.FORMAT and vault.notices == []
    with Store.peek(places.backups(vault.path)[-1], PASSPHRASE) as backup:
        assert backup.format_on_disk == 1 and contents(backup) == expected(old, "site")


def test_an_old_vault_with_no_room_to_migrate_is_left_alone_and_still_hands_over(old, tmp_path):
    before = (old / "site.axle").read_bytes()
    with no_room_in({old}), Vault.open(old / "site.axle", PASSPHRASE) as vault:
        assert contents(vault) == expected(old, "site")
        assert exchange.write_bundle(vault, tmp_path / "out.axlebundle").sessions == 3
    assert (old / "site.axle").read_bytes() == before


def test_an_old_backup_restores_and_is_rewritten_by_a_withdrawal(old, tmp_path):
    (folder := tmp_path / "new.axle.backups").mkdir()
    shutil.copy(old / "site.axle", backup := places.backup(folder, 1))
    vault, merged = backups.restore(tmp_path / "new.axle", PASSPHRASE)
    with vault:
        assert merged.clean and contents(vault) == expected(old, "site")
        leaving = next(each for each in vault.sessions.stream() if "Okonjo" in "".join(each.lines))
        assert exchange.withdraw(vault, leaving.start.receipt) == ["The session is erased."]
    assert b"Okonjo" not in decrypted_pages(backup, PASSPHRASE)


def test_a_drive_chosen_in_format_1_is_known_by_its_backups_and_then_marked(old, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    with Vault.open(old / "site.axle", PASSPHRASE) as vault:
        vault.change(second_drive=str(drive))
        assert "second drive" in vault.back_up()[0] and not list(drive.iterdir())
        (folder := drive / drives.folder_name(vault.settings)).mkdir()
        shutil.copy(Path(__file__).with_name("1") / "site.axle", places.backup(folder, 1))
        assert vault.back_up() == [] and drives.mark_of(folder) == vault.settings.drive_mark != ""


def test_a_study_in_format_1_still_gets_kits_and_updates_as_release_1_wrote_them(old):
    def shape(path, key):
        members = members_of(path, key)
        manifest = json.loads(members["manifest.json"])
        lists = {
            name: json.loads(members[name].splitlines()[0])
            for name in members
            if name.endswith(".jsonl") and members[name]
        }
        return manifest["format"], set(manifest), {name: set(first) for name, first in lists.items()}

    with Vault.open(old / "lead.axle", PASSPHRASE) as lead:
        key = lead.settings.study_key
        assert exchange.write_kit(lead, old / "new.axlekit").warnings == []
        assert exchange.write_update(lead, old / "new.axleupdate").warnings == []
    assert shape(old / "new.axlekit", key) == shape(old / "study.axlekit", key)
    (*manifest, ours), (*promised, theirs) = (
        shape(old / "new.axleupdate", key),
        shape(old / "1.axleupdate", key),
    )
    assert manifest == promised
    assert (
        ours["cards.jsonl"] == theirs["cards.jsonl"]
        and ours["withdrawals.jsonl"] <= theirs["withdrawals.jsonl"]
    )
