"""Build the app into dist/: a PyInstaller folder made from the installed wheel, and its archive."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import installer
import llama_build
import wine
from checkout import CACHE, PACKAGING, ROOT, call, install, make_environment, say
from llama_build import Build

DIST, WORK = ROOT / "dist", CACHE / "freeze"
_PACK = """
import subprocess, sys
from pathlib import Path
from axle_desktop.workflows import packaged
app = Path(sys.argv[1])
if app.suffix == ".app":  # Unlike other zips, ditto's keeps links and the signature.
    zipped = app.parent / f"{packaged.archive_name()}.zip"
    sys.exit(subprocess.call(["ditto", "-c", "-k", "--keepParent", app, zipped]))
packaged.pack_app(app, app.parent)
"""


def _own_python(build: Build) -> tuple[list[str | Path], dict[str, str]]:
    """The command for a Python that has axle's wheel, and the variables that it needs."""
    python = make_environment(WORK / "environment")
    llama = llama_build.wheel(build, python)
    subprocess.run([python, "-m", "pip", "uninstall", "--quiet", "--yes", "axle"], capture_output=True)
    llama_build.put_in(python, llama)
    install(python, ROOT, "pyinstaller")
    return [python, "-I"], {}


def _wines_python() -> tuple[list[str | Path], dict[str, str]]:
    wine.set_up()
    wine.add_llama()
    shutil.rmtree(target := wine.HOME / "wheel", ignore_errors=True)
    install(Path(sys.executable), "--no-deps", "--no-compile", "--target", target, ROOT)
    return [*wine.PYTHON_COMMAND, "-P"], wine.ENVIRONMENT | {"PYTHONPATH": f"Z:{target}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--llama",
        type=Build,
        choices=llama_build.NATIVE,
        default=Build.PORTABLE,
        help="the build of llama.cpp; only the portable one is fit for other computers",
    )
    how.add_argument(
        "--wine", action="store_true", help="on Linux, build the Windows app, with no use of a GPU"
    )
    options = parser.parse_args()
    say("Installing axle's wheel.")
    python, env = _wines_python() if options.wine else _own_python(options.llama)
    say("Freezing.")
    shutil.rmtree(DIST, ignore_errors=True)
    call(
        *(*python, "-m", "PyInstaller", "--clean", "--noconfirm", "--log-level", "WARN"),
        *("--distpath", DIST, "--workpath", WORK / "build", PACKAGING / "axle.spec"),
        # Unpacking each module as it is imported would delay every start.
        env=env | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"},
        remedy="PyInstaller failed, for the reason above.",
    )
    app = DIST / ("axle.app" if sys.platform == "darwin" else "axle")
    call(*python, "-c", _PACK, app, env=env, remedy="The app couldn't be packed, for the reason above.")
    [archive] = DIST.glob("axle-*")
    say(f"Built {app} and {archive} ({archive.stat().st_size / 1e6:.0f} MB).")
    if options.wine or sys.platform == "win32":
        installer.make(app, archive)
    if options.llama is not Build.PORTABLE:
        say("This build of llama.cpp suits only this computer. Don't hand it out.")


if __name__ == "__main__":
    main()
