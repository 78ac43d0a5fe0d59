"""Compile llama-cpp-python into the cache, unless it is there, and print the wheel's path."""

import argparse
import ctypes
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tomllib
from collections import deque
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from checkout import CACHE, PACKAGING, ROOT, Failed, install, say

_INCLUDED = PACKAGING / "llama.cmake"


class Build(StrEnum):
    CPU = "cpu"
    """For this processor only."""
    CUDA = "cuda"
    """For this processor and this NVIDIA card only."""
    PORTABLE = "portable"
    """Chooses its processor code and its GPU as it starts: Vulkan, or Metal on macOS."""
    MINGW = "mingw"
    """Cross-compiled for Windows, for a processor with AVX2. MinGW can't compile every variant."""


NATIVE = (Build.CPU, Build.CUDA, Build.PORTABLE)
"""Those that run on the system that compiles them."""
_MINGW = {
    "CMAKE_SYSTEM_NAME": "Windows",
    "CMAKE_SYSTEM_PROCESSOR": "AMD64",
    "CMAKE_C_COMPILER": "x86_64-w64-mingw32-gcc-posix",
    "CMAKE_CXX_COMPILER": "x86_64-w64-mingw32-g++-posix",
    # GCC can't align Windows' stack for AVX, and Debian's headers lack what llama.cpp asks of Windows 8.
    **dict.fromkeys(
        ("CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"), "-Wa,-muse-unaligned-vector-move -D_WIN32_WINNT=0x0601"
    ),
    **dict.fromkeys(
        ("CMAKE_SHARED_LINKER_FLAGS", "CMAKE_MODULE_LINKER_FLAGS"), "-static -s -Wl,--exclude-libs,ALL"
    ),
    **dict.fromkeys(("GGML_NATIVE", "GGML_OPENMP"), "OFF"),
    **dict.fromkeys(("GGML_BACKEND_DL", "GGML_AVX", "GGML_AVX2", "GGML_BMI2", "GGML_F16C", "GGML_FMA"), "ON"),
    "CMAKE_INSTALL_BINDIR": "llama_cpp/lib",
}


def _options(build: Build) -> dict[str, str]:
    options = {"LLAVA_BUILD": "OFF"}
    if build is Build.CUDA:
        options["GGML_CUDA"] = "ON"
    elif build is Build.MINGW:
        options |= _MINGW
    elif build is Build.PORTABLE:
        options["GGML_NATIVE"] = "OFF"
        if sys.platform != "darwin":  # There, the binding always turns Metal on.
            options |= dict.fromkeys(("GGML_VULKAN", "GGML_BACKEND_DL", "GGML_CPU_ALL_VARIANTS"), "ON")
            # The CPU variants are installed as programs, and have to lie beside libllama.
            options |= {"CMAKE_INSTALL_BINDIR": "llama_cpp/lib", "CMAKE_INSTALL_RPATH": "$ORIGIN"}
    return options


def _requirement() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return next(each for each in project["dependencies"] if each.startswith("llama-cpp-python"))


def _processor() -> str:
    """A home folder can move to another computer, where a build for this one would crash."""
    if sys.platform == "linux":
        return str(re.findall(r"^(?:flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)[:1])
    return platform.processor()


def folder(build: Build) -> Path:
    """Where a build is cached. The name changes with anything that changes the wheel."""
    inputs = [_requirement(), sys.platform, platform.machine(), _options(build), _INCLUDED.read_text()]
    inputs += [] if build in (Build.PORTABLE, Build.MINGW) else [_processor()]
    return CACHE / "wheels" / f"{build}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"


def _has_nvidia() -> bool:
    return bool(shutil.which("nvidia-smi")) and (
        b"GPU 0" in subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    )


def _has_gpu() -> bool:
    return sys.platform != "linux" or any(Path("/dev/dri").glob("renderD*")) or _has_nvidia()


def _has_vulkan_tools() -> bool:
    headers = (Path("/usr/include", name) for name in ("vulkan/vulkan.hpp", "spirv/unified1/spirv.hpp"))
    return bool(os.environ.get("VULKAN_SDK") or (shutil.which("glslc") and all(map(Path.exists, headers))))


_VULKAN_TOOLS = (
    "the Vulkan SDK, named by VULKAN_SDK (on Debian or Ubuntu, the packages glslc, libvulkan-dev and "
    "spirv-headers will do)"
)


def best() -> tuple[Build, str]:
    """The fastest build that this computer has the hardware and the tools for, and why."""
    if sys.platform == "darwin":
        return Build.PORTABLE, "The model will run on the GPU, through Metal."
    if _has_nvidia() and shutil.which("nvcc"):
        return Build.CUDA, "The model will run on the GPU, through CUDA."
    if not _has_gpu():
        return Build.CPU, "No GPU was found, so the model will run on the processor."
    if _has_vulkan_tools():
        return Build.PORTABLE, "The model will run on the GPU, through Vulkan."
    return Build.CPU, (
        "The model will run on the processor: there are no tools here to build for the GPU. For that, "
        f"install {_VULKAN_TOOLS} or NVIDIA's CUDA toolkit, then run: packaging/run.py --llama best"
    )


def wheel(build: Build, python: Path, report: Callable[[int], object] = lambda percent: None) -> Path:
    if not any(folder(build).glob("*.whl")):
        _compile(build, python, report)
    return next(folder(build).glob("*.whl"))


def put_in(python: Path, built: Path) -> None:
    """Every build has the same version, so the installation is forced."""
    install(python, "--force-reinstall", "--no-deps", built)


def _allows_long_paths() -> bool:
    if sys.platform == "win32":
        return bool(ctypes.windll.ntdll.RtlAreLongPathsEnabled() & 0xFF)
    return True


def _compile(build: Build, python: Path, report: Callable[[int], object]) -> None:
    if not _allows_long_paths():
        raise Failed(
            "llama.cpp's source has paths longer than Windows allows by default. Use the packaged app, or "
            "turn on “Enable Win32 long paths” (LongPathsEnabled in the registry) and run this again."
        )
    options = _options(build) | {"CMAKE_PROJECT_INCLUDE": _INCLUDED.as_posix()}
    if "GGML_VULKAN" in options:
        if not _has_vulkan_tools():
            raise Failed(f"The portable build needs {_VULKAN_TOOLS}.")
        if sdk := os.environ.get("VULKAN_SDK"):
            options["CMAKE_PREFIX_PATH"] = Path(sdk).resolve().as_posix()
    wait = "a few minutes" if build in (Build.CPU, Build.MINGW) else "up to half an hour"
    say(f"Compiling llama.cpp ({build}). This takes {wait}, once.")
    command = [
        *(str(python), "-m", "pip", "wheel", "--verbose", "--disable-pip-version-check", "--no-deps"),
        # pip's own cache would answer with a wheel that had other options.
        *("--no-cache-dir", "--no-binary", "llama-cpp-python", "--wheel-dir", str(folder(build))),
        *(f"--config-settings=cmake.define.{name}={value}" for name, value in options.items()),
        _requirement(),
    ]
    if last_lines := follow(command, report):
        say(last_lines)
        raise Failed(
            f"llama.cpp ({build}) didn't compile; the terminal shows why. It needs a network and a C++ "
            "compiler: g++ on Linux, Xcode's command line tools on macOS, Visual Studio's on Windows."
        )


def follow(command: list[str], report: Callable[[int], object]) -> str:
    """Run a build, reporting the percentage that Ninja or Make prints. Returns its last lines if it fails."""
    # Ninja's default is two jobs more than there are cores, which can use up a laptop's memory.
    env = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()), **os.environ}
    last = deque(["The build failed.\n"], maxlen=60)
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        for line in process.stdout or ():
            if step := re.match(r"\s*\[ *(\d+)(?:/([1-9]\d*)|%)\]", line):
                report(100 * int(step[1]) // int(step[2] or 100))
            else:  # The jobs that end after a failed one would push its error out of sight.
                last.append(line)
    return "".join(last) if process.returncode else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build, choices=Build)
    print(wheel(parser.parse_args().build, Path(sys.executable)))
