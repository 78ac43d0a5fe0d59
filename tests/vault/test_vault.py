import shutil
import subprocess
import sys
import unicodedata
from contextlib import closing

import pytest
import sqlcipher3
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from axle_desktop.errors import BadInput, DiskFull, NewerFormat
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import keys, migrations, places, tables
from axle_desktop.vault.errors import Damaged, InUse, WrongPassphrase
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import backups, exchange
from tests.support import playing
from tests.support.leaks import decrypted_pages, files_holding
from tests.support.vaults import PASSPHRASE, add_sessions, held

MARK = "zebrafinch"


@pytest.fixture
def closed(lead):
    """A closed vault with three sessions and a backup."""
    add_sessions(lead, range(3), mark=MARK)
    lead.back_up()
    lead.close()
    return lead.path


def refused(path, kind, passphrase=PASSPHRASE):
    before = path.read_bytes()
    with pytest.raises(kind) as caught:
        Vault.open(path, passphrase)
    assert path.read_bytes() == before
    return str(caught.value)


@pytest.mark.parametrize("typed", ["", "amber river", "x'; DROP TABLE events; --"])
def test_a_wrong_passphrase_is_named_as_such(closed, typed):
    assert "doesn't open" in refused(closed, WrongPassphrase, typed)


def test_case_and_spacing_of_generated_words_are_forgiven(closed):
    with Vault.open(closed, f" {PASSPHRASE.upper().replace(' ', '-')} ") as vault:
        assert len(held(vault)) == 3


def test_a_passphrase_opens_in_either_unicode_form(lead, tmp_path):
    Vault.create(tmp_path / "é.axle", "Café o'clock", lead.versions.current, lead.settings).close()
    with Vault.open(tmp_path / "é.axle", unicodedata.normalize("NFD", "Café o'clock")) as vault:
        assert vault.study == lead.study


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-1000],
        lambda data: data[:-4096],
        lambda data: bytes(4096) + data[4096:],
        lambda data: data[:-9000] + b"\xff\0" + data[-8998:],
    ],
    ids=["empty", "cut in a page", "a page short", "first page", "a late page"],
)
def test_a_damaged_file_is_told_from_a_wrong_passphrase_and_restored(closed, spoil):
    closed.write_bytes(spoiled := spoil(closed.read_bytes()))
    assert "is damaged" in refused(closed, Damaged)
    vault, _ = backups.restore(closed, PASSPHRASE)
    with vault:
        assert len(held(vault)) == 3
    assert [path.read_bytes() for path in places.damaged(closed)] == [spoiled]


def test_whichever_page_is_damaged_restoring_keeps_the_backups_and_names_what_is_lost(closed, tmp_path):
    with Vault.open(closed, PASSPHRASE) as vault:
        backed_up = set(held(vault))
        add_sessions(vault, range(3, 6))
        whole = {each.id: vault.sessions.lines(each.copy) for each in vault.sessions.summaries()}
    data, salvaged = closed.read_bytes(), []
    for page in range(0, len(data), 5 * 4096):
        copy = tmp_path / str(page) / closed.name
        shutil.copytree(places.backup_folder(closed), places.backup_folder(copy))
        copy.write_bytes(data[: page + 100] + bytes(8) + data[page + 108 :])
        vault, merged = backups.restore(copy, PASSPHRASE)
        with vault:
            kept = {each.id: vault.sessions.lines(each.copy) for each in vault.sessions.summaries()}
            assert backed_up <= set(held(vault))
        assert all(lines == whole[name][: len(lines)] for name, lines in kept.items())
        assert kept == whole or merged.troubles
        salvaged.append(sum(lines == whole[name] for name, lines in kept.items()))
    assert sum(count >= 4 for count in salvaged) > len(salvaged) * 0.75


def test_a_newer_format_is_refused_by_name(lead):
    with lead.transaction() as connection:
        connection.exec_driver_sql("PRAGMA user_version = 99")
    lead.close()
    assert "format 99" in refused(lead.path, NewerFormat)


def test_a_second_instance_is_refused_until_the_first_closes(lead):
    assert "another axle window" in refused(lead.path, InUse)
    command = [sys.executable, "-m", "axle_desktop", "status", lead.path]
    assert b"another axle window" in subprocess.run(command, input=b"x\n", capture_output=True).stderr
    lead.close()
    Vault.open(lead.path, PASSPHRASE).close()


def test_an_answer_that_met_a_full_disk_can_be_sent_again(lead):
    def allow(pages):
        with lead.transaction() as connection:
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    engine = playing.begin(lead, "control")
    before = playing.play(engine, StepKind.ITEMS)
    answer = playing.action(engine, "long " * 20_000)
    allow(1)
    with pytest.raises(DiskFull, match="no room"):
        engine.submit(answer)
    assert lead.sessions.get(before.id) == engine.here.session == before
    allow(1_000_000)
    engine.submit(answer)
    assert lead.sessions.get(before.id).labels[0].rationale == answer.rationale


def test_nothing_on_disk_holds_a_typed_phrase_in_the_clear(lead, tmp_path):
    engine = playing.begin(lead, "elicitation")
    playing.play(engine, StepKind.REFLEXIVITY, MARK)
    engine.save_draft(engine.here.page, {"text": MARK})
    lead.back_up()
    exchange.write_bundle(lead, tmp_path / "out.axlebundle")
    with lead.transaction():
        playing.step(engine, MARK)
        assert list(tmp_path.glob("*-journal"))
        assert not files_holding(tmp_path, MARK)
    assert not files_holding(tmp_path, MARK) + files_holding(tmp_path, PASSPHRASE)
    assert MARK.encode() in decrypted_pages(lead.path, PASSPHRASE)


def test_stock_sqlcipher_opens_it_with_the_passphrase(closed):
    with closing(sqlcipher3.connect(closed)) as stock:
        stock.execute(f"PRAGMA key = '{PASSPHRASE}'")
        assert stock.execute("PRAGMA cipher_version").fetchone()[0].startswith("4.")
        assert stock.execute("SELECT count(*) FROM sessions").fetchone() == (3,)
        assert MARK in str(stock.execute("SELECT line FROM events").fetchall())


def test_the_revisions_build_exactly_the_tables_that_the_code_uses(lead):
    with lead.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        assert connection.exec_driver_sql("PRAGMA user_version").scalar() == migrations.FORMAT


def test_backups_rotate_on_both_drives_and_each_can_be_recovered(lead, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    backups.use_drive(lead, drive)
    for _ in range(backups.KEEP + 2):
        assert lead.back_up() == []
    made = backups.backups_of(lead)
    assert len(made) == 2 * backups.KEEP
    assert {keys.recover(places.recovery(each), lead.settings.study_key) for each in made} == {PASSPHRASE}
    drive.rename(tmp_path / "unplugged")
    assert "second drive" in lead.back_up()[0]
    assert not drive.exists()


def test_a_vault_is_never_written_over_and_a_backup_never_opened(closed, tmp_path):
    with Vault.open(closed, PASSPHRASE) as vault, pytest.raises(BadInput, match="already exists"):
        Vault.create(closed, "other", vault.versions.current, vault.settings)
    assert "is a backup" in refused(places.backups(closed)[0], BadInput)
