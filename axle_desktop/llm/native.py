"""llama.cpp's back ends. Import this only in a process that is free to crash."""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

from axle_desktop.llm.gpu import Device, forget_missing_toolkits

forget_missing_toolkits()

import llama_cpp.llama_cpp as llama  # noqa: E402
from llama_cpp._ctypes_extensions import load_shared_library  # noqa: E402

__all__ = ["gpus", "llama", "start"]

_GPU, _INTEGRATED_GPU = 1, 2
_LIBRARY_ENDINGS = (".so", ".dll", ".dylib")


@llama.llama_log_callback
def _no_log(level: int, text: bytes, data: object) -> None:
    """llama.cpp's log may quote a prompt."""


def _ggml(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    # The wheel's libggml is a second copy, whose registry libllama never sees, so go through libllama.
    # Windows has one copy, and doesn't look for a name in a library's dependencies.
    libraries = [llama._lib]
    if sys.platform == "win32":
        libraries = [load_shared_library(each, llama._base_path) for each in ("ggml", "ggml-base")]
    library = next(each for each in libraries if hasattr(each, name))
    return ctypes.CFUNCTYPE(result, *arguments)((name, library))


def _score(variant: Path) -> int:
    """How well a CPU variant suits this processor; 0 if it can't run here."""
    return int(ctypes.CDLL(str(variant)).ggml_backend_score())


def start(*, gpu: bool) -> None:
    """Load a portable build's back ends. Without `gpu` no driver is touched, so none can crash."""
    llama.llama_log_set(_no_log, ctypes.c_void_p(0))
    folder = llama._base_path
    if not gpu:
        os.environ.update(GGML_DISABLE_VULKAN="1", CUDA_VISIBLE_DEVICES="-1", GGML_METAL_DEVICES="0")
        variants = [path for path in folder.glob("*ggml-cpu-*") if path.suffix in _LIBRARY_ENDINGS]
        if variants:
            best = os.fsencode(f".{os.sep}{max(variants, key=_score).name}")
            with chdir(folder):  # On Windows this loader misreads a path that isn't ASCII.
                _ggml("ggml_backend_load", ctypes.c_void_p, ctypes.c_char_p)(best)
    if not _ggml("ggml_backend_reg_count", ctypes.c_size_t)():
        if not gpu:  # Left with none, llama.cpp would load every back end that it can find.
            raise OSError("llama.cpp has no back end for this processor")
        _ggml("ggml_backend_load_all_from_path", None, ctypes.c_char_p)(os.fsencode(folder))
    llama.llama_backend_init()


def gpus() -> dict[Device, int]:
    """Each GPU, with llama.cpp's handle for it."""
    found = {}
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    for index in range(_ggml("ggml_backend_dev_count", size)()):
        handle = _ggml("ggml_backend_dev_get", pointer, size)(index)
        kind = _ggml("ggml_backend_dev_type", ctypes.c_int, pointer)(handle)
        if kind in (_GPU, _INTEGRATED_GPU):
            name, description = (
                _ggml(f"ggml_backend_dev_{field}", ctypes.c_char_p, pointer)(handle).decode(errors="replace")
                for field in ("name", "description")
            )
            free, total = size(), size()
            _ggml("ggml_backend_dev_memory", None, pointer, pointer, pointer)(
                handle, ctypes.byref(free), ctypes.byref(total)
            )
            found[Device(name, description, free.value, integrated=kind == _INTEGRATED_GPU)] = handle
    return found
