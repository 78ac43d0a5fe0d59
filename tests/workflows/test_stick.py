import hashlib
import sys
import tarfile
from types import SimpleNamespace

import pytest

from axle_desktop.errors import DiskFull
from axle_desktop.exchange import kits
from axle_desktop.llm import catalogue
from axle_desktop.workflows import packaged, stick, vaults


@pytest.fixture
def drive(lead, tiny_gguf, no_models, tmp_path):
    vaults.amend(lead, vaults.with_model(lead.study, catalogue.add(tiny_gguf.path).name))
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive"


@pytest.fixture
def app(tmp_path, monkeypatch):
    (app := tmp_path / "unpacked" / "here" / "axle").mkdir(parents=True)
    (app / "axle").touch(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(app / "axle"))
    return app


def plug_in(monkeypatch, drive, kind):
    mounted = [SimpleNamespace(mountpoint=str(each), fstype=kind) for each in (drive.anchor, drive)]
    mounted[0].fstype = "ext4"
    monkeypatch.setattr(stick.psutil, "disk_partitions", lambda all=False: mounted)


def test_a_laptop_finds_the_kit_and_model_on_a_prepared_stick(lead, drive, tiny_gguf, tmp_path, monkeypatch):
    (archive := tmp_path / "axle-1-windows-amd64.zip").write_bytes(b"an app")
    prepared = stick.prepare(lead, drive, [archive])
    listed = [line.split("  ") for line in (prepared.folder / stick.CHECKSUMS).read_text().splitlines()]
    assert len(listed) == 3 and not prepared.notes
    for sha256, name in listed:
        assert hashlib.sha256((prepared.folder / name).read_bytes()).hexdigest() == sha256

    monkeypatch.setenv("AXLE_MODELS", str(tmp_path / "laptop"))
    plug_in(monkeypatch, drive, "exfat")
    kit = packaged.find_kit()
    stick.take_model(kit, kits.load(kit).version.study)
    assert catalogue.find(tiny_gguf.sha256).path.is_relative_to(tmp_path / "laptop")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no run bits")
def test_the_packaged_app_packs_itself_with_its_run_bits(lead, drive, app):
    [archive] = stick.prepare(lead, drive, packaged.app_archives()).folder.glob("*.tar.gz")
    with tarfile.open(archive) as packed:
        assert packed.getmember("axle/axle").mode & 0o100


def test_a_kit_beside_the_app_is_found(app):
    for name in ("._study.axlekit", "study.axlekit"):
        (app.parent / name).touch()
    assert packaged.find_kit() == app.parent / "study.axlekit"


def test_fat32_is_refused_only_for_a_file_that_it_cannot_hold(lead, drive, tiny_gguf, monkeypatch):
    plug_in(monkeypatch, drive, "vfat")
    monkeypatch.setattr(stick, "FAT32_LARGEST_FILE", tiny_gguf.size - 1)
    with pytest.raises(DiskFull, match="exFAT"):
        stick.prepare(lead, drive, [])
    assert not list(drive.iterdir())
    monkeypatch.setattr(stick, "FAT32_LARGEST_FILE", tiny_gguf.size)
    assert "has no app" in stick.prepare(lead, drive, []).notes[0]
