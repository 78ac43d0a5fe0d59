"""Offload to a GPU, or to Mesa's software Vulkan device. These skip unless llama.cpp's build finds one."""

import json
import multiprocessing
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from axle_desktop.llm import devices, readiness
from axle_desktop.llm.model import Lane, Request
from axle_desktop.llm.worker import Worker
from tests.support.models import crash, read_logits, write_gguf

ASK = Request(Lane.QUESTION, (("system", "Ask."),), "Hello", max_tokens=8)


@pytest.fixture(scope="module", autouse=True)
def gpu():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GGML_VK_VISIBLE_DEVICES", "0")  # A software device is ignored unless it is asked for.
        if not (found := devices.gpus()):
            pytest.skip("this build of llama.cpp finds no GPU")
        yield found[0].name


@pytest.fixture
def use_driver(gpu, monkeypatch):
    if not gpu.startswith("Vulkan"):
        pytest.skip("only Vulkan's driver can be swapped for another")
    monkeypatch.delenv("VK_DRIVER_FILES", raising=False)  # A newer loader heeds it first.
    return lambda manifest: monkeypatch.setenv("VK_ICD_FILENAMES", str(manifest))


def test_layers_run_on_the_gpu_and_give_the_cpus_likeliest_tokens(tiny_gguf, gpu):
    def logits(share):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            placement, rows = pool.submit(read_logits, tiny_gguf, share).result()
        return placement, np.array(rows)

    (cpu, expected), (placed, found) = logits(0), logits(1)
    assert (cpu.layers, placed.device, placed.layers, placed.of_layers) == (0, gpu, 3, 3)
    assert (found.argmax(1) == expected.argmax(1)).all()
    assert np.allclose(found, expected, atol=0.2)
    assert not np.array_equal(found, expected), "the same bits mean that the CPU did both"


@pytest.mark.parametrize("architecture", ["qwen3", "mamba"])
def test_the_gpu_forgets_a_persons_words_and_keeps_the_instruction(tmp_path, gpu, architecture):
    with Worker(write_gguf(tmp_path / "m.gguf", architecture=architecture)) as worker:
        before = worker.complete(ASK)
        worker.forget()
        again = worker.complete(ASK)
        assert (worker.placement.device, worker.restarts) == (gpu, 0)
    assert again.text == before.text
    assert before.read > again.read == len("Hello") + len("\nassistant\n") + 2


@pytest.mark.parametrize("architecture", ["qwen3", "mamba"])
def test_what_was_deleted_changes_nothing_that_the_gpu_computes(tmp_path, architecture):
    with Worker(write_gguf(tmp_path / "m.gguf", architecture=architecture)) as worker:

        def chances(deleted):
            worker.forget()
            worker.complete(replace(ASK, message=f"I saw {deleted}", max_tokens=0))
            return worker.complete(replace(ASK, message="I saw it.", choices=tuple("abc"))).chances

        worker.complete(ASK)
        assert chances("my brother's papers") == chances("the police at the door")


def test_each_crash_on_the_gpu_falls_back_to_fewer_layers_and_then_the_cpu(tiny_gguf):
    with Worker(tiny_gguf) as worker:
        layers = []
        for _ in range(3):
            assert worker.complete(ASK).written == 8
            layers.append(worker.placement.layers)
            crash(worker)
    assert layers == [3, 1, 0]


def test_a_driver_that_crashes_as_it_loads_leaves_the_cpu_working(tiny_gguf, tmp_path, use_driver):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler to build a crashing driver with")
    source = "void abort(void); __attribute__((constructor)) static void crash(void) { abort(); }"
    driver = tmp_path / "driver.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-o", driver, "-"], input=source.encode(), check=True)
    manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(driver), "api_version": "1.3.0"}}
    (tmp_path / "driver.json").write_text(json.dumps(manifest))
    use_driver(tmp_path / "driver.json")
    assert devices.gpus() == []
    with Worker(tiny_gguf) as worker:
        assert worker.complete(ASK).written == 8
        assert (worker.placement, worker.restarts) == (devices.Placement(), 2)


def test_a_missing_driver_means_the_cpu_without_a_restart(tiny_gguf, tmp_path, use_driver):
    use_driver(tmp_path / "none.json")
    with Worker(tiny_gguf, "Vulkan0") as worker:
        assert worker.complete(ASK).written == 8
        assert (worker.placement, worker.restarts) == (devices.Placement(), 0)


def test_the_readiness_check_times_both_and_keeps_the_faster(tiny_gguf, gpu):
    timings = readiness.time_devices(tiny_gguf)
    assert sorted(timing.placement.device for timing in timings) == ["CPU", gpu]
    assert timings[0].seconds < (timings[1].seconds or float("inf"))
    assert devices.preferred(tiny_gguf.sha256) == timings[0].placement.device
