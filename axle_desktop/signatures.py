"""Telling axle's files by their content, since people rename them."""

import re
import zipfile
import zlib
from enum import StrEnum
from pathlib import Path

from axle_desktop.language import marked

AGE_HEADER = b"age-encryption.org/"
ZIP_HEADER = b"PK\x03\x04"
WITHDRAWALS_HEADER = b"# axle withdrawals"
PAGE_SIZE = 4096
_HEAD = 16 * PAGE_SIZE
_LARGEST_RECOVERY = 600
"""Bytes after the age header. The zip in the smallest bundle or update is larger."""
_COMPRESSED = (
    ZIP_HEADER,
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"\x1f\x8b\x08",
    b"\xfd7zXZ",
    b"OggS",
    b"RIFF",
)
_VAULT_NAME = re.compile(r".*\.axle(\.damaged-\d+)?", re.IGNORECASE)


class Signature(StrEnum):
    STUDY_KEY = marked("a study key")
    RECOVERY = marked("a recovery file")
    VAULT = marked("a vault or a backup")
    WITHDRAWALS = marked("a vault's list of withdrawals")
    SEALED = marked("a bundle or an update")
    KIT = "a kit"
    """Or a bundle or update that someone has decrypted."""


def signature(path: Path) -> Signature | None:
    """Which of axle's files this is, if any. Raises OSError if it can't be read."""
    if not path.is_file():
        return None
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if head.startswith(AGE_HEADER):
        header, found, _ = head.partition(b"\n--- ")
        small = found and size - len(header) <= _LARGEST_RECOVERY
        return Signature.RECOVERY if small else Signature.SEALED
    if head.startswith(WITHDRAWALS_HEADER):
        return Signature.WITHDRAWALS
    if head.startswith(ZIP_HEADER):
        return Signature.KIT if _has_manifest(path) else None
    if b"AGE-SECRET-KEY-1" in head.replace(b"\0", b"").upper():
        return Signature.STUDY_KEY
    return Signature.VAULT if _is_encrypted_pages(head, size) or _is_broken_vault(path, head) else None


def _has_manifest(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as opened, opened.open("manifest.json") as manifest:
            return b'"study_public_key"' in manifest.read(_HEAD)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError):
        return False


def _is_random(data: bytes) -> bool:
    return len(data) >= PAGE_SIZE and len(zlib.compress(data)) > len(data)


def _is_encrypted_pages(head: bytes, size: int) -> bool:
    """A SQLCipher file has no header: it is whole pages of what looks like noise."""
    return size % PAGE_SIZE == 0 and not head.startswith(_COMPRESSED) and _is_random(head)


def _is_broken_vault(path: Path, head: bytes) -> bool:
    """A vault that was cut short or partly blanked is known by its name, and by noise in any page."""
    pages = (head[start : start + PAGE_SIZE] for start in range(0, len(head), PAGE_SIZE))
    return bool(_VAULT_NAME.fullmatch(path.name)) and any(map(_is_random, pages))
