"""Gathering the licence texts of everything in the packaged app."""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from checkout import PACKAGING, ROOT

_TEXT = re.compile(r"(^|/)(licen[cs]es/|[^/]*(licen[cs]e|copying|notice)[^/]*$)", re.IGNORECASE)
_NOT_TEXT = {".py", ".pyc", ".pyi"}
_BUILD_TOOLS = {"axle", "pip", "altgraph", "macholib", "pefile"}


def _debian_packages(libraries: Iterable[str]) -> set[str]:
    """Those that the system's libraries came from. dpkg may list one under /lib or under /usr/lib."""
    patterns = [
        f"*{path.removeprefix('/usr')}" for path in libraries if path.startswith(("/lib", "/usr/lib"))
    ]
    if not (patterns and shutil.which("dpkg")):
        return set()
    found = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    return {line.partition(":")[0] for line in found.splitlines()}


def write(folder: Path, libraries: Iterable[str]) -> None:
    def keep(source: Path, *place: str) -> None:
        if source.is_file():
            folder.joinpath(*place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder.joinpath(*place))

    keep(ROOT / "LICENSE", "axle", "LICENSE")
    keep(PACKAGING / "LGPL-3.0.txt", "Qt", "LICENSE")  # PySide6's wheels hold none.
    keep(Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), "python", "LICENSE.txt")
    for text in (ROOT / "resources" / "fonts").glob("*.txt"):
        keep(text, "fonts", text.name)
    index = []
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        if package.name not in _BUILD_TOOLS:
            terms = package.metadata.json.get("license_expression") or package.metadata.json.get("license")
            index.append(
                f"{package.name} {package.version}: {str(terms or 'see its folder').splitlines()[0]}"
            )
            for file in package.files or ():
                if _TEXT.search(file.as_posix()) and file.suffix not in _NOT_TEXT:
                    keep(Path(str(file.locate())), package.name, "-".join(file.parts[-2:]))
    for name in _debian_packages(libraries):
        keep(Path("/usr/share/doc", name, "copyright"), "system", name)
    for shared in Path("/usr/share/common-licenses").glob("*"):
        keep(shared, "common", shared.name)
    notice = (PACKAGING / "licences.txt").read_text(encoding="utf-8")
    (folder / "README.txt").write_text(notice + "\n".join(index) + "\n", encoding="utf-8")
