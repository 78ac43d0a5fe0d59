"""Build the app into dist/: a PyInstaller folder made from the installed wheel, and its archive."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import llama_build
from checkout import CACHE, PACKAGING, ROOT, call, install, make_environment, say
from llama_build import Build

DIST = ROOT / "dist"
_PACK = """
import sys
from pathlib import Path
from axle_desktop.workflows import packaged
app = Path(sys.argv[1])
zipped = app.parent / f"{packaged.archive_name()}.zip"
print(zipped if app.suffix == ".app" else packaged.pack_app(app, app.parent))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--llama",
        type=Build,
        choices=Build,
        default=Build.PORTABLE,
        help="the build of llama.cpp; only the portable one is fit for other computers",
    )
    build = parser.parse_args().llama
    work = CACHE / "freeze"
    python = make_environment(work / "environment")
    llama = llama_build.wheel(build, python)
    say("Installing axle's wheel.")
    subprocess.run([python, "-m", "pip", "uninstall", "--quiet", "--yes", "axle"], capture_output=True)
    llama_build.put_in(python, llama)
    install(python, ROOT, "pyinstaller")
    say("Freezing.")
    shutil.rmtree(DIST, ignore_errors=True)
    call(
        *(python, "-I", "-m", "PyInstaller", "--clean", "--noconfirm", "--log-level", "WARN"),
        *("--distpath", DIST, "--workpath", work / "build", PACKAGING / "axle.spec"),
        remedy="PyInstaller failed, for the reason above.",
    )
    app = DIST / ("axle.app" if sys.platform == "darwin" else "axle")
    packed = subprocess.run([python, "-I", "-c", _PACK, app], check=True, stdout=subprocess.PIPE, text=True)
    archive = Path(packed.stdout.strip())
    if sys.platform == "darwin":  # Unlike other zips, ditto's keeps links and the signature.
        call("ditto", "-c", "-k", "--keepParent", app, archive, remedy="ditto couldn't zip the app.")
    say(f"Built {app} and {archive} ({archive.stat().st_size / 1e6:.0f} MB).")
    if build is not Build.PORTABLE:
        say("This build of llama.cpp suits only this computer. Don't hand it out.")


if __name__ == "__main__":
    main()
