import shutil
import sys

import pytest
from click.testing import CliRunner

from axle_desktop.cli import axle
from axle_desktop.errors import BadInput, Cancelled, DiskFull
from axle_desktop.llm import catalogue
from axle_desktop.llm.transfer import DownloadFailed
from tests.support.hub import secure
from tests.support.models import write_gguf

pytestmark = pytest.mark.usefixtures("no_models")


def entry(name):
    return next(each for each in catalogue.listing() if each.name == name)


def test_a_pinned_model_has_its_identity_before_it_is_here():
    assert catalogue.listing()[0].name == "qwen3-4b"
    assert catalogue.identity(" Qwen3-4B").startswith("7485fe6f11af")
    with pytest.raises(catalogue.ModelMissing, match="axle models get qwen3-4b"):
        catalogue.resolve("qwen3-4b")
    with pytest.raises(catalogue.ModelMissing, match="Choose one of qwen3-4b"):
        catalogue.resolve("qwen9")


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_goes_on_where_it_stopped(hub, ranges):
    hub.breaks_at = 40_960
    with pytest.raises(DownloadFailed, match="connection broke"):
        catalogue.get("little")
    assert (entry("little").state, entry("little").downloaded) == ("partly downloaded", 40_960)
    hub.breaks_at, hub.ranges = None, ranges
    assert catalogue.get("little") == catalogue.find(hub.model.sha256) == catalogue.resolve("little")
    assert hub.starts == [0, 40_960 * ranges]


def test_cancelling_and_a_sign_in_page_both_keep_what_has_arrived(hub):
    def cancel(step, done, total):
        if done >= 8192:
            raise Cancelled

    with pytest.raises(Cancelled):
        catalogue.get("little", cancel)
    hub.kind = "text/html; charset=utf-8"
    with pytest.raises(DownloadFailed, match="Sign in"):
        catalogue.get("little")
    assert entry("little").downloaded == 8192


@pytest.mark.parametrize("announced", [True, False])
@pytest.mark.parametrize("reply", ["cut", "cut from the start", "sign-in"])
def test_no_bad_reply_costs_what_has_arrived(hub, reply, announced):
    whole, hub.breaks_at = hub.files["little.gguf"], 40_960
    with pytest.raises(DownloadFailed):
        catalogue.get("little")
    hub.breaks_at, hub.announces, hub.ranges = None, announced, reply == "cut"
    replies = {"cut": whole[:45_000], "cut from the start": whole[:100], "sign-in": b"Welcome, guest"}
    hub.files["little.gguf"] = replies[reply]
    with pytest.raises(DownloadFailed, match="try again"):
        catalogue.get("little")
    assert entry("little").downloaded == (45_000 if reply == "cut" else 40_960)
    hub.files["little.gguf"], hub.ranges = whole, True
    assert catalogue.get("little").path.read_bytes() == whole


def test_a_certificate_is_blamed_only_when_it_was_refused(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{hub.server_port}")
    monkeypatch.setattr(hub, "finish_request", lambda connection, _: connection.recv(4096))
    with pytest.raises(DownloadFailed, match="connection broke"):
        catalogue.get("little")
    monkeypatch.delattr(hub, "finish_request")
    certificate = secure(hub, tmp_path)
    with pytest.raises(DownloadFailed, match="isn't trusted"):
        catalogue.get("little")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # Where Linux's own store is.
    assert sys.platform != "linux" or catalogue.get("little").sha256 == hub.model.sha256


def test_a_download_with_the_wrong_hash_is_never_installed(hub):
    hub.files["little.gguf"] = hub.files["little.gguf"][::-1]
    with pytest.raises(DownloadFailed, match="isn't the pinned"):
        catalogue.get("little")
    assert entry("little").state == "not installed"


def test_damage_is_found_and_getting_the_model_again_mends_it(hub):
    model = catalogue.get("little")
    model.path.write_bytes(model.path.read_bytes()[::-1])
    with pytest.raises(BadInput, match="damaged"):
        catalogue.verify(model)
    assert catalogue.get("little").path.read_bytes() == hub.model.path.read_bytes()


def test_a_download_that_cannot_fit_is_refused_before_it_starts(hub, monkeypatch):
    usage = shutil.disk_usage("/")._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(DiskFull, match=r"needs 2\.5 GB"):
        catalogue.get("qwen3-4b")


def test_a_pinned_model_from_a_stick_is_known_under_any_file_name(hub, tmp_path):
    renamed = shutil.copy(hub.model.path, tmp_path / "Copy of model (1).GGUF")
    assert catalogue.add(renamed).name == "little"
    assert entry("little").state == "installed"


def test_another_model_cannot_take_a_pinned_name(tmp_path):
    added = catalogue.add(write_gguf(tmp_path / "qwen3-4b.gguf").path)
    assert added.name == f"qwen3-4b-{added.sha256[:8]}"
    assert catalogue.identity(added.name) == added.sha256
    assert entry("qwen3-4b").installed is None


def test_a_split_model_is_one_model_from_any_part_or_its_folder(tmp_path):
    (stick := tmp_path / "stick").mkdir()
    model = write_gguf(stick / "big.gguf", split=8)
    (stick / "._big-00001-of-00003.gguf").write_bytes(b"macOS")
    last = stick / model.parts[-1].name
    assert catalogue.resolve(last) == catalogue.resolve(stick) == model
    assert catalogue.add(last).parts == model.parts
    last.unlink()
    with pytest.raises(BadInput, match=r"00003\.gguf isn't there\. Put every part"):
        catalogue.add(model.path)


@pytest.mark.parametrize("part", [0, -1])
def test_a_renamed_part_is_not_taken_for_the_whole_model(tmp_path, part):
    path = tmp_path / write_gguf(tmp_path / "big.gguf", split=8).parts[part].name
    with pytest.raises(BadInput, match="one of a model's 3 parts, and has been renamed"):
        catalogue.add(path.rename(path.with_stem(f"{path.stem} (1)")))


@pytest.mark.parametrize("keep", [0, 3, 2000, -100])
def test_a_file_that_is_cut_short_is_refused(tiny_gguf, tmp_path, keep):
    (cut := tmp_path / "cut.gguf").write_bytes(tiny_gguf.path.read_bytes()[:keep])
    with pytest.raises(BadInput, match="isn't a whole GGUF"):
        catalogue.add(cut)


def test_a_model_that_cannot_chat_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no chat template"):
        catalogue.add(write_gguf(tmp_path / "base.gguf", template=None).path)


def test_a_model_damaged_on_the_stick_is_refused(tiny_gguf, tmp_path):
    stick = shutil.copytree(catalogue.add(tiny_gguf.path).path.parent, tmp_path / "stick")
    (stick / "tiny.gguf").write_bytes(tiny_gguf.path.read_bytes()[:-4] + b"oops")
    with pytest.raises(BadInput, match="damaged on its way"):
        catalogue.add(stick)


def test_a_converted_model_keeps_the_identity_of_its_source(smollm_360m):
    found = catalogue.resolve(smollm_360m.path)
    assert (found.name, found.sha256) == ("smollm2-360m", catalogue.identity("smollm2-360m"))
    assert found.sha256 != found.parts[0].sha256


def test_the_commands_list_get_add_and_choose_a_device(hub, tmp_path):
    def run(*words):
        return CliRunner().invoke(axle, ["models", *map(str, words)])

    assert "little is ready" in run("get", "little").stdout
    assert "other is ready" in run("add", write_gguf(tmp_path / "other.gguf", seed=1).path).stdout
    assert [line.split()[0] for line in run("list").stdout.splitlines() if " MB  installed" in line] == [
        "little",
        "other",
    ]
    refused = run("get", "qwen3-4b")
    assert refused.exit_code == 1 and "HTTP 403" in refused.stderr
    assert "* CPU" in run("device", "cpu").stdout
