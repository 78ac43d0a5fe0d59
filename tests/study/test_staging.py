import errno
from pathlib import Path

import pytest

from axle_desktop.errors import DriveError
from axle_desktop.study import staging

NEW = {"a.toml": b"new", "items.csv": b"new"}


@pytest.fixture
def folder(tmp_path):
    for name in NEW:
        (tmp_path / name).write_bytes(b"old")
    return tmp_path


def contents(folder):
    return [(folder / name).read_bytes() for name in NEW]


def interrupt(folder, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(staging, "_clear_the_way", lambda _: 1 / 0)
        staging.change(folder, NEW)


def test_a_file_that_excel_holds_stops_the_save_and_keeps_excels_edits(folder, monkeypatch):
    replace = Path.replace

    def as_on_windows(source, target):
        if source == folder / "items.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(DriveError, match="open in another program"):
        patch.setattr(Path, "replace", as_on_windows)
        staging.change(folder, NEW)
    (folder / "items.csv").write_bytes(b"from Excel")
    staging.finish(folder)
    assert contents(folder) == [b"old", b"from Excel"]


def test_an_interrupted_save_does_not_replace_an_edit_made_since(folder, monkeypatch):
    interrupt(folder, monkeypatch)
    (folder / "items.csv").write_bytes(b"from Excel")
    staging.finish(folder)
    assert contents(folder) == [b"new", b"from Excel"]
    assert [path.read_bytes() for path in folder.rglob("not saved - items.csv")] == [b"new"]


def test_the_twins_that_macos_makes_on_a_stick_are_not_saved_as_files(folder, monkeypatch):
    interrupt(folder, monkeypatch)
    for path in list((folder / ".saving").rglob("*")):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
    staging.finish(folder)
    assert contents(folder) == [b"new", b"new"]
    assert not list(folder.rglob("._*"))
