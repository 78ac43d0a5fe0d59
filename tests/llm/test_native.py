"""Starting llama.cpp on a computer with leftovers and unusual names."""

import os
import subprocess
import sys

from axle_desktop.llm import gpu

_AS_ON_WINDOWS = """
import os, sys
class Strict:
    def find_spec(name, *_):
        if name == "llama_cpp":
            [os.listdir(os.environ[each]) for each in ("CUDA_PATH", "HIP_PATH") if each in os.environ]
sys.meta_path.insert(0, Strict)
from axle_desktop.llm import native
native.start(gpu=False)
print(len(native.gpus()))
"""


def test_an_uninstalled_toolkit_is_forgotten_before_the_binding_looks_for_it(tmp_path):
    env = os.environ | dict.fromkeys(("CUDA_PATH", "HIP_PATH"), str(tmp_path / "gone"))
    assert subprocess.check_output([sys.executable, "-c", _AS_ON_WINDOWS], env=env, text=True).strip() == "0"


def test_an_installed_toolkit_is_kept(tmp_path, monkeypatch):
    for part in ("bin", "lib"):
        (tmp_path / part).mkdir()
    monkeypatch.setenv("CUDA_PATH", str(tmp_path))
    gpu.forget_missing_toolkits()
    assert os.environ["CUDA_PATH"] == str(tmp_path)
