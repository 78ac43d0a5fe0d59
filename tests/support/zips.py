"""Taking kits, bundles and updates apart, and putting them together wrongly."""

import io
import zipfile

from axle_desktop.signatures import AGE_HEADER
from axle_desktop.vault import keys


def members_of(path, key):
    data = path.read_bytes()
    content = keys.unseal(data, [key], path.name) if data.startswith(AGE_HEADER) else data
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def repack(path, key, change):
    """`change` edits the members in place."""
    change(members := members_of(path, key))
    path.write_bytes(keys.seal(zipped(members), [keys.public_key(key)]))
