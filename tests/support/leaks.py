"""Looking for a person's words where they shouldn't be."""

import hashlib
import os
import shutil
import subprocess

import pytest

_PAGE, _RESERVE, _SALT = 4096, 80, 16


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} isn't installed")


def files_holding(folder, phrase):
    forms = [phrase.encode(encoding) for encoding in ("utf-8", "utf-16-le")]
    found = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in found if any(form in path.read_bytes() for form in forms)]


def decrypted_pages(path, passphrase):
    """Every page, free ones too, by SQLCipher 4's published scheme and not through SQLite.

    Each page's IV is put before it, so one pass of CBC decrypts them all.
    """
    data = path.read_bytes()
    key = hashlib.pbkdf2_hmac("sha512", passphrase.encode(), data[:_SALT], 256_000, 32)
    chained = b"".join(
        data[start + _PAGE - _RESERVE :][:16] + data[max(start, _SALT) : start + _PAGE - _RESERVE]
        for start in range(0, len(data), _PAGE)
    )
    command = [
        tool("openssl"),
        "enc",
        "-d",
        "-aes-256-cbc",
        "-nopad",
        "-K",
        key.hex(),
        "-iv",
        os.urandom(16).hex(),
    ]
    return subprocess.run(command, input=chained, capture_output=True, check=True).stdout
