"""The Windows installer, which NSIS makes from the app's folder."""

import os
import shutil
import sys
from pathlib import Path

from checkout import PACKAGING, Failed, call, say


def make(app: Path, archive: Path) -> None:
    """Write it beside the app's archive, whose name gives the version."""
    program = shutil.which("makensis") or shutil.which(
        Path(os.getenv("PROGRAMFILES(X86)", ""), "NSIS/makensis")
    )
    if not program:
        raise Failed(f"{archive.name} is built. For the installer, install NSIS and run this again.")
    out = archive.with_name(f"{archive.stem}-setup.exe")
    values = {"APP": app, "OUT": out, "VERSION": archive.name.split("-")[1]}
    call(
        *(program, "-V2", "-WX", "-INPUTCHARSET", "UTF8"),
        # NSIS for Windows makes only 32-bit installers, which a 64-bit Wine can't run.
        *([] if sys.platform == "win32" else ["-XTarget amd64-unicode"]),
        *(f"-D{name}={value}" for name, value in values.items()),
        PACKAGING / "installer.nsi",
        remedy="NSIS failed, for the reason above.",
    )
    say(f"Built {out} ({out.stat().st_size / 1e6:.0f} MB).")
