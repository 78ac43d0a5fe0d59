"""Install axle into .venv, unless it is there, and open it. Only installing needs a network."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 - the one file that an older Python may be given
    sys.exit("axle needs Python 3.11 or newer. Install it, and run this command with it.")

import argparse
import hashlib
import subprocess
from pathlib import Path

import llama_build
import qt_libraries
from checkout import PINS, ROOT, Failed, install, make_environment, python_of, say
from llama_build import Build

ENVIRONMENT = ROOT / ".venv"
RECORD = ENVIRONMENT / "axle-installed.txt"
"""The build of llama.cpp that is installed, and a hash of all that decided the installation."""
BEST = "best"


def _record(build: Build) -> str:
    inputs = (PINS.read_bytes(), (ROOT / "pyproject.toml").read_bytes(), ROOT, llama_build.folder(build).name)
    return f"{build} {hashlib.sha256(repr(inputs).encode()).hexdigest()}"


def _best_that_compiles(python: Path) -> Build:
    build, reason = llama_build.best()
    say(reason)
    try:
        llama_build.wheel(build, python)
    except Failed:
        if build is Build.CPU:
            raise
        say("The build for the GPU failed, for the reason above, so the model will run on the processor.")
        return Build.CPU
    return build


def set_up(wanted: str | None) -> Path:
    """Returns the environment's Python. Without `wanted`, the build of llama.cpp stays as it is."""
    python = python_of(ENVIRONMENT)
    recorded = RECORD.read_text() if RECORD.exists() and python.exists() else ""
    wanted = wanted or recorded.partition(" ")[0] or BEST
    if wanted != BEST and recorded == _record(Build(wanted)):
        return python
    make_environment(ENVIRONMENT)
    build = _best_that_compiles(python) if wanted == BEST else Build(wanted)
    wheel = llama_build.wheel(build, python)
    say(f"Installing into {ENVIRONMENT}.")
    RECORD.unlink(missing_ok=True)
    install(python, wheel, "--editable", f"{ROOT}[dev]")
    RECORD.write_text(_record(build))
    return python


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to axle, or to pytest.", allow_abbrev=False
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--test", action="store_true", help="run the tests instead of opening the app")
    instead.add_argument("--install", action="store_true", help="only install")
    parser.add_argument("--llama", choices=[BEST, *map(str, Build)], help="the build of llama.cpp to use")
    options, others = parser.parse_known_args()
    qt_libraries.provide()
    python = set_up(options.llama)
    if options.install:
        return 0
    if options.test:
        return subprocess.call(
            [python, "-m", "pytest", "-n", "auto", "--dist", "loadfile", *others], cwd=ROOT
        )
    return subprocess.call([python, "-m", "axle_desktop", *others])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
