"""The system libraries that Qt needs on Linux."""

import ctypes
import os
import shutil
import subprocess
import sys

from checkout import say

PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
"""Each library's package in Debian and Ubuntu. These packages bring the rest."""


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing() -> list[str]:
    return [library for library in PACKAGES if sys.platform == "linux" and not _loads(library)]


def provide() -> None:
    """Install what is missing where that takes no password, and name whatever is left."""
    apt = shutil.which("apt-get")
    if sys.platform == "linux" and apt and os.geteuid() == 0 and (absent := missing()):
        say("Installing the system libraries that Qt needs.")
        install = ["install", "--yes", "--no-install-recommends", *(PACKAGES[each] for each in absent)]
        for step in (["update"], install):
            subprocess.run([apt, "-qq", *step], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    if absent := missing():
        remedy = (
            f"Run: sudo apt install {' '.join(PACKAGES[each] for each in absent)}"
            if apt
            else "Install the packages that provide them."
        )
        say(f"The window needs system libraries that aren't here: {', '.join(absent)}. {remedy}")
