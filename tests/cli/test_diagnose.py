from axle_desktop import logbook
from axle_desktop.cli import vaults as commands
from axle_desktop.workflows import exchange
from tests.support.commands import axle
from tests.support.vaults import PASSPHRASE, add_sessions

MARK = "zebrafinch"


def test_an_unexpected_error_is_one_plain_line_and_its_words_reach_no_file(lead, tmp_path, monkeypatch):
    def fail(vault):
        raise KeyError(MARK)

    sessions = add_sessions(lead, range(3), mark=MARK)
    exchange.withdraw(lead, sessions[0].start.receipt)
    held = lead.settings
    lead.close()
    monkeypatch.setattr(commands, "overview", fail)
    [line] = axle("status", lead.path, fails=True).stderr.splitlines()
    assert "axle diagnose" in line and MARK not in line
    axle("diagnose", lead.path, "--out", out := tmp_path / "help.txt")
    text = out.read_text(encoding="utf-8")
    assert "Sessions: 2 complete" in text and "KeyError at" in text and "withdrew a session" in text
    secrets = [MARK, PASSPHRASE, held.study_key, held.identity, *(each.start.receipt for each in sessions)]
    assert not [each for each in [*secrets, *(each.id for each in sessions)] if each in text]


def test_it_works_while_the_vault_is_open_when_it_is_damaged_and_with_none(lead, tmp_path):
    out = tmp_path / "help.txt"
    axle("diagnose", lead.path, "--out", out)
    assert "Role: lead" in out.read_text(encoding="utf-8")
    lead.close()
    lead.path.write_bytes(b"oops")
    axle("diagnose", lead.path, "--out", out)
    assert "lead.axle (4 bytes)" in (text := out.read_text(encoding="utf-8")) and "Damaged at" in text
    axle("diagnose", "--out", out)
    assert "## Computer" in (text := out.read_text(encoding="utf-8")) and "## Files" not in text


def test_the_log_stays_small_and_keeps_the_latest():
    for number in range(6_000):
        logbook.note("a line of about the usual length", number=number)
    assert len(log := logbook.read()) <= 200_000 and log.endswith("number=5999\n")
