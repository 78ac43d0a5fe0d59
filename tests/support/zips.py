"""Taking kits, bundles and updates apart, and putting them together wrongly."""

import io
import zipfile

from axle_desktop.exchange import container
from axle_desktop.signatures import AGE_HEADER
from axle_desktop.vault import keys


def members_of(path, key):
    data = path.read_bytes()
    content = keys.unseal(data, [key], path.name) if data.startswith(AGE_HEADER) else data
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members, identity=None):
    """Signed afresh with a vault's `identity`, if one is given."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        if identity:
            container.sign(archive, identity)
    return content.getvalue()


def repack(path, key, change, identity=None):
    """`change` edits the members in place. The file is left unsigned, unless `identity` signs it."""
    members = members_of(path, key)
    members.pop(container.SIGNATURE, None)
    change(members)
    path.write_bytes(keys.seal(zipped(members, identity), [keys.public_key(key)]))
