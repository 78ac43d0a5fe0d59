"""No command writes over a file that may be the only copy, whatever that file is called."""

import shutil

import pytest

from axle_desktop.vault import keys, places
from tests.support.commands import axle
from tests.support.vaults import add_sessions


@pytest.mark.parametrize("what", ["key", "key from Notepad", "recovery", "vault"])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["kit"], "a.axlekit"),
        (["bundle"], "a.axlebundle"),
        (["export", "--format", "jsonl"], "a.jsonl"),
    ],
)
def test_out_is_refused(lead, tmp_path, what, command, name):
    add_sessions(lead, [1])
    target, key = tmp_path / name, lead.settings.study_key
    lead.close()
    if what == "key":
        keys.write_key(target, key)
    elif what == "key from Notepad":
        target.write_text(key, encoding="utf-16")
    else:
        shutil.copy(lead.path if what == "vault" else places.recovery(lead.path), target)
    before = target.read_bytes()
    assert "never written over" in axle(*command, lead.path, "--out", target, fails=True).output
    assert target.read_bytes() == before
    target.unlink()
    for _ in range(2):
        axle(*command, lead.path, "--out", target)
