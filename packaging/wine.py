"""Run the tests, or Python itself, under Wine, on Debian 12. The first run sets it all up."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import llama_build
from checkout import CACHE, PINS, ROOT, Failed, call, say
from llama_build import Build
from pip._vendor.packaging.requirements import Requirement

HOME = CACHE / "wine"
PREFIX = HOME / "prefix"
PYTHON = PREFIX / "drive_c" / "python"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
SITE = PYTHON / "Lib" / "site-packages"
PYTHON_COMMAND = ("bash", "-o", "pipefail", "-c", 'wine "$0" "$@" 2>&1 | cat', str(PYTHON / "python.exe"))
"""Through a pipe, since under Wine 8 Python can't start with its output in a file."""
USER = "Zoë 李"
"""Windows' older interfaces misread such a name, and it is in the path of every temporary file."""
TOOLS = (
    "It needs micromamba, and Debian's wine, wine64, fonts-wine and binutils-mingw-w64-x86-64; to build the "
    "app, also g++-mingw-w64-x86-64-posix and nsis."
)
_MARKERS = {"sys_platform": "win32", "python_full_version": "3.11.0"}
_NOT_NEEDED = {"llama-cpp-python", "mypy", "ruff"}
ENVIRONMENT = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEPATH": r"C:\python;C:\python\Library\bin",
    # With Wine's own ucrtbase NumPy aborts, and with its debugger an abort hangs.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b",
    "KMP_AFFINITY": "disabled",  # Or Whisper's runtime asks about the processor in a way that Wine 8 lacks.
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": r"C:\pycache",
    "PYTHONPATH": f"Z:{ROOT};Z:{ROOT / 'ui'}",
    "LC_ALL": "C.UTF-8",
    "USER": USER,
    "AXLE_SHARE": r"\\office\field work",
    "AXLE_MODELS": f"Z:{os.environ.get('AXLE_MODELS', CACHE / 'models')}",
    "AXLE_PUBLISHED": f"Z:{_PUBLISHED}" if (_PUBLISHED := os.environ.get("AXLE_PUBLISHED")) else "",
}


def _install_libraries() -> None:
    """pip judges markers by the system that it runs on, so they are judged here."""
    pins = (Requirement(line) for line in PINS.read_text().splitlines() if not line.startswith("#"))
    wanted = [
        f"{pin.name}{pin.specifier}"
        for pin in pins
        if pin.name not in _NOT_NEEDED and (not pin.marker or pin.marker.evaluate(_MARKERS))
    ]
    call(
        *(sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--upgrade"),
        *("--no-deps", "--no-compile", "--platform", "win_amd64", "--python-version", "3.11"),
        *("--target", str(SITE), *wanted),
        remedy="pip couldn't fetch the libraries for Windows, for the reason above.",
    )


def _link(name: str, exports: dict[str, str]) -> None:
    """A DLL that only passes each of its functions on to another's."""
    definition = HOME / f"{name}.def"
    lines = [f"LIBRARY {name}.dll", "EXPORTS", *(f"{own} = {other}" for own, other in exports.items())]
    definition.write_text("\n".join(lines) + "\n")
    library = SYSTEM / f"{name}.dll"
    call("x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, definition, remedy=TOOLS)


def _fill_gaps() -> None:
    """What Windows has and Wine 8 lacks: a whole C library, Rust's randomness, Qt's ICU, colour profiles."""
    shutil.copy(PYTHON / "ucrtbase.dll", SYSTEM)
    _link("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    [icu] = (each.stem for each in (PYTHON / "Library" / "bin").glob("icuuc[0-9]*.dll"))
    used = set(re.findall(rb"ucnv_\w+|UCNV_\w+", (SITE / "PySide6" / "Qt6Core.dll").read_bytes()))
    _link("icuuc", {name: f"{icu}.{name}_{icu.removeprefix('icuuc')}" for name in map(bytes.decode, used)})
    (PYTHON / "Library" / "bin" / "icuuc.dll").unlink(missing_ok=True)
    profiles = ("CloseColorProfile", "OpenColorProfileW", "GetColorProfileFromHandle", "WcsCreateIccProfile")
    _link("mscms", dict.fromkeys(profiles, "kernel32.IsDebuggerPresent"))  # Which returns 0.


def set_up() -> None:
    record = PREFIX / "axle-libraries.txt"
    wanted = hashlib.sha256(PINS.read_bytes()).hexdigest()
    if record.exists() and record.read_text() == wanted:
        return
    if not all(map(shutil.which, ("wine", "micromamba", "x86_64-w64-mingw32-ld"))):
        raise Failed(TOOLS)
    say(f"Setting up Wine in {PREFIX}.")
    shutil.rmtree(PREFIX, ignore_errors=True)
    HOME.mkdir(parents=True, exist_ok=True)
    call("wine", "winecfg", "-v", "win10", env=ENVIRONMENT, remedy="Wine didn't start.")
    call(
        *("micromamba", "create", "--quiet", "--yes", "--prefix", PYTHON, "--platform", "win-64"),
        *("--override-channels", "--channel", "conda-forge", "--no-pyc", "python=3.11", "icu"),
        remedy="micromamba couldn't fetch Python for Windows, for the reason above.",
    )
    _install_libraries()
    _fill_gaps()
    (PREFIX / "dosdevices" / "unc" / "office" / "field work").mkdir(parents=True)
    record.write_text(wanted)


def add_llama() -> None:
    shutil.unpack_archive(llama_build.wheel(Build.MINGW, Path(sys.executable)), SITE, "zip")
    library = SITE / "llama_cpp" / "lib" / "ggml-cpu.dll"
    library.replace(library.with_stem("ggml-cpu-haswell"))  # So that it loads as the portable build's do.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=TOOLS, allow_abbrev=False)
    parser.add_argument("job", choices=["test", "python"], help="other arguments go to pytest, or Python")
    parser.add_argument("--llama", action="store_true", help="first cross-compile llama.cpp")
    options, others = parser.parse_known_args()
    set_up()
    if options.llama:
        add_llama()
    command = [*PYTHON_COMMAND, *(["-m", "pytest"] if options.job == "test" else []), *others]
    return subprocess.call(command, env=os.environ | ENVIRONMENT, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
