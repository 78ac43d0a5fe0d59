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
PYTHON = python_of(ENVIRONMENT)
LIBRARIES, LLAMA = ENVIRONMENT / "axle-libraries.txt", ENVIRONMENT / "axle-llama.txt"
"""What is installed: a hash of all that decided the libraries, and the name of llama.cpp's build."""
STATUS = ENVIRONMENT / "axle-runtime.txt"
"""The app reads this, in `llm/runtime.py`."""
BEST = "best"


def _read(record: Path) -> str:
    return record.read_text() if record.exists() else ""


def install_libraries() -> None:
    """All but llama.cpp, which the window can open without."""
    inputs = (PINS.read_bytes(), (ROOT / "pyproject.toml").read_bytes(), ROOT)
    wanted = hashlib.sha256(repr(inputs).encode()).hexdigest()
    if PYTHON.exists() and _read(LIBRARIES) == wanted:
        return
    make_environment(ENVIRONMENT)
    say(f"Installing into {ENVIRONMENT}.")
    pins = (line for line in PINS.read_text().splitlines() if not line.startswith(("#", "llama-cpp-python")))
    install(PYTHON, "--no-deps", *pins, "--editable", ROOT)
    LIBRARIES.write_text(wanted)


def _best_that_compiles() -> Build:
    build, reason = llama_build.best()
    say(reason)
    try:
        llama_build.wheel(build, PYTHON, _report)
    except Failed:
        if build is Build.CPU:
            raise
        say("The build for the GPU failed, for the reason above, so the model will run on the processor.")
        return Build.CPU
    return build


def _report(status: object) -> None:
    STATUS.write_text(str(status), encoding="utf-8")


def install_llama(wanted: str) -> None:
    """A failure is left for the app to show, unless an earlier build still serves."""
    try:
        build = _best_that_compiles() if wanted == BEST else Build(wanted)
        llama_build.put_in(PYTHON, llama_build.wheel(build, PYTHON, _report))
        LLAMA.write_text(llama_build.folder(build).name)
    except (Failed, KeyboardInterrupt) as failure:
        _report(f"{str(failure) or 'It was stopped.'} Run packaging/run.py to try again.")
        raise
    finally:
        if LLAMA.exists():
            STATUS.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to axle, or to pytest.", allow_abbrev=False
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--test", action="store_true", help="run the tests instead of opening the app")
    instead.add_argument("--install", action="store_true", help="only install")
    parser.add_argument(
        "--llama", choices=[BEST, *map(str, llama_build.NATIVE)], help="the build of llama.cpp to use"
    )
    options, others = parser.parse_known_args()
    qt_libraries.provide()
    install_libraries()
    wanted = options.llama or _read(LLAMA).partition("-")[0] or BEST
    app = None
    STATUS.unlink(missing_ok=True)
    if due := wanted == BEST or _read(LLAMA) != llama_build.folder(Build(wanted)).name:
        _report(0)
    if not (options.install or options.test):
        app = subprocess.Popen([PYTHON, "-m", "axle_desktop", *others])
    try:
        if due:
            install_llama(wanted)
    except Failed as failure:
        if app is None:
            raise
        say(str(failure))
    if options.test:
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "loadfile", *others], cwd=ROOT
        )
    return app.wait() if app else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
