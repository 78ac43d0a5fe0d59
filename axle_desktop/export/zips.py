"""A zip file, made in memory and without the time at which it was written."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from axle_desktop import files


def write_zip(path: Path, members: Mapping[str, bytes]) -> None:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    files.write_bytes(path, out.getvalue())
