import os
import signal
import sys

import psutil
import pytest

from axle_desktop import language
from axle_desktop.errors import Cancelled
from axle_desktop.llm import devices, readiness
from axle_desktop.llm.devices import CPU, RESERVE, Placement
from axle_desktop.llm.gpu import Device
from axle_desktop.llm.model import Lane, ModelFailed, Request
from axle_desktop.llm.worker import Worker
from tests.support.models import crash, write_gguf

ASK = Request(Lane.QUESTION, (("system", "Ask."),), "Hello", max_tokens=6)
GB = 10**9


@pytest.fixture
def worker(tiny_gguf):
    with Worker(tiny_gguf, CPU) as started:
        yield started


def test_a_worker_that_died_while_idle_is_replaced_unnoticed(worker):
    first = worker.complete(ASK)
    crash(worker)
    assert worker.complete(ASK).text == first.text
    assert worker.restarts == 1


def test_a_death_in_mid_request_costs_that_request_only(worker):
    worker.ready()
    process = psutil.Process(worker.pid)
    process.suspend()
    killed = []

    def kill_once():
        killed or killed.append(process.kill())
        return False

    with pytest.raises(ModelFailed, match="stopped working"):
        worker.complete(ASK, kill_once)
    assert worker.complete(ASK).written == 6


def test_a_stalled_worker_is_ended_and_replaced(worker):
    worker.ready()
    stalled = psutil.Process(worker.pid)
    stalled.suspend()
    worker.stall_seconds = 0.2
    with pytest.raises(ModelFailed, match="stopped answering"):
        worker.complete(ASK)
    worker.stall_seconds = 60
    assert worker.complete(ASK).written == 6
    assert not stalled.is_running()


def test_a_cancelled_request_leaves_the_worker_ready(worker):
    first = worker.complete(ASK)
    with pytest.raises(Cancelled):
        worker.complete(Request(Lane.QUESTION, ASK.fixed, "x" * 2400, max_tokens=100), lambda: True)
    worker.forget()
    assert (worker.complete(ASK).text, worker.restarts) == (first.text, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_in_the_terminal_is_left_to_the_main_process(worker):
    worker.ready()
    os.kill(worker.pid, signal.SIGINT)
    assert (worker.complete(ASK).written, worker.restarts) == (6, 0)


def test_a_closed_worker_is_gone_and_stays_gone(worker):
    worker.close()
    with pytest.raises(ModelFailed):
        worker.complete(ASK)
    assert not psutil.pid_exists(worker.pid)


def test_its_process_speaks_the_hosts_language(tmp_path):
    model = write_gguf(tmp_path / "cut.gguf")
    model.path.write_bytes(model.path.read_bytes()[:5000])
    language.use("es")
    with Worker(model, CPU) as worker, pytest.raises(ModelFailed, match=r"No se puede cargar cut\.gguf"):
        worker.ready()


def test_a_damaged_file_is_named_and_tried_again_at_the_next_session(tmp_path):
    model = write_gguf(tmp_path / "cut.gguf")
    whole = model.path.read_bytes()
    model.path.write_bytes(whole[:5000])
    with Worker(model, CPU) as worker:
        with pytest.raises(ModelFailed, match=r"cut\.gguf can't be loaded"):
            worker.ready()
        model.path.write_bytes(whole)
        worker.forget()
        assert worker.ready() == Placement()


def test_layers_follow_free_memory():
    def layers(free, share=1.0):
        return devices.place([Device("Vulkan0", "A card", RESERVE + free)], None, 4 * GB, 40, share).layers

    assert [layers(8 * GB), layers(GB), layers(8 * GB, 0.5), layers(0), layers(-GB)] == [40, 10, 20, 0, 0]


@pytest.mark.parametrize(
    ("wanted", "used"), [(None, "Vulkan1"), ("Vulkan0", "Vulkan0"), ("unplugged", "Vulkan1"), (CPU, CPU)]
)
def test_a_separate_card_beats_a_built_in_one_unless_the_host_chooses(wanted, used):
    gpus = [Device("Vulkan0", "Built in", 16 * GB, integrated=True), Device("Vulkan1", "A card", 6 * GB)]
    assert devices.place(gpus, wanted, 4 * GB, 40, 1).device == used


def test_the_readiness_check_saves_the_fastest_and_the_host_can_override_it(tiny_gguf):
    fastest = readiness.time_devices(tiny_gguf)[0]
    assert fastest.seconds > 0
    assert devices.preferred(tiny_gguf.sha256) == fastest.placement.device
    devices.set_override("Vulkan7")
    assert devices.preferred(tiny_gguf.sha256) == "Vulkan7"
    devices.set_override(None)
    assert devices.preferred(tiny_gguf.sha256) == fastest.placement.device
