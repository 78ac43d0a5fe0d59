import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from axle_desktop.llm import catalogue, devices
from axle_desktop.llm.gpu import Device
from axle_ui.host.models import ModelsPage
from tests.support.vaults import amended, make_lead


@pytest.fixture
def show(person, monkeypatch, no_models):
    monkeypatch.setattr(devices, "gpus", lambda: [Device("Vulkan0", "A graphics card", 4 * 10**9)])

    def shown(vault=None):
        page = person.show(ModelsPage(vault))
        page.refresh()
        person.settle()
        return page

    return shown


def test_a_failed_download_says_why_and_another_can_be_resumed(person, show, hub):
    page = show()
    person.click(page, "Download: Qwen3 4B")
    assert "HTTP 403" in person.reads(page) and "other models" in person.reads(page)
    hub.breaks_at = 40_960
    person.click(page, "Download: Little")
    hub.breaks_at = None
    person.click(page, "Resume download: Little")
    assert "little is ready." in person.reads(page) and "connection broke" not in person.reads(page)
    assert hub.starts == [0, 40_960]


def test_the_studys_own_model_is_asked_for_and_added_from_a_stick(person, show, tiny_gguf, tmp_path):
    study = amended(model={"name": "tiny", "sha256": tiny_gguf.sha256})
    with make_lead(tmp_path / "lead.axle", study) as vault:
        page = show(vault)
        assert "Add it from the researcher’s stick" in person.reads(page)
        person.replies.append(tiny_gguf.path)
        person.click(page, "Add from a file or stick…")
        assert "tiny (this study’s model)" in person.reads(page)
    assert catalogue.find(tiny_gguf.sha256)


def test_the_host_sees_the_device_and_overrides_it(person, show, qtbot):
    page = show()
    assert "Sessions use A graphics card" in person.reads(page)
    qtbot.keyClick(person.find(page, "Where the model runs", QComboBox), Qt.Key.Key_Down)
    assert devices.preference().override == devices.CPU
    assert "Sessions use the processor." in person.reads(page)
