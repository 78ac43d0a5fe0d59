"""Disks that fill up, a clock that stops, and reading what a file holds without axle's help."""

import errno
import gzip
import io
import json
import os
import time
import zipfile
from base64 import b64decode
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from unittest import mock
from urllib.parse import unquote

import pyrage
import sqlcipher3

from axle_desktop import files
from axle_desktop.vault import database
from tests.support.vaults import PASSPHRASE

_connect = sqlcipher3.connect


@contextmanager
def cheap_keys():
    """Stretching the passphrase would take most of the time."""
    with closing(_connect(":memory:")) as connection, mock.patch.object(database, "ROUNDS", 1, create=True):
        (rounds,) = connection.execute("PRAGMA cipher_default_kdf_iter").fetchone()
        connection.execute("PRAGMA cipher_default_kdf_iter = 1")
        try:
            yield
        finally:
            connection.execute(f"PRAGMA cipher_default_kdf_iter = {rounds}")


@contextmanager
def no_room_in(folders):
    """axle can write nothing under any folder that is in the set at the time. It can still delete."""
    replacing, opening = files.replacing, Path.open

    def full(path):
        return any(f"{folder}{os.sep}" in str(path) for folder in folders)

    def replace_if_room(path, **options):
        if full(path):
            raise files.explain(OSError(errno.ENOSPC, "full"), path)
        return replacing(path, **options)

    def open_if_room(path, mode="r", *more, **options):
        if "a" in mode and full(path):
            raise OSError(errno.ENOSPC, "full")
        return opening(path, mode, *more, **options)

    def connect(address, **options):
        is_full = full(unquote(address).replace("/", os.sep))
        return _connect(address.replace("mode=rw", "mode=ro") if is_full else address, **options)

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(files, "replacing", replace_if_room))
        patches.enter_context(mock.patch.object(Path, "open", open_if_room))
        patches.enter_context(mock.patch.object(sqlcipher3, "connect", connect))
        yield


def clock_at_1970():
    return mock.patch.object(time, "time", lambda: 86_400.0)


@dataclass(frozen=True)
class Held:
    """What some files hold: copies of sessions as (id, events), withdrawn ids, and ledger entries."""

    copies: frozenset = frozenset()
    withdrawn: frozenset = frozenset()
    entries: frozenset = frozenset()

    def __or__(self, other):
        return Held(
            self.copies | other.copies, self.withdrawn | other.withdrawn, self.entries | other.entries
        )

    @property
    def ids(self):
        return {session for session, _ in self.copies}

    def lacks(self, other, withdrawn=frozenset()):
        """The sessions of which `other` has an event or an entry that isn't here, unless withdrawn."""
        missing = {
            session
            for session, events in other.copies - self.copies
            if not any(ours == session and longer[: len(events)] == events for ours, longer in self.copies)
        }
        return (missing | {session for session, _ in other.entries - self.entries}) - withdrawn


def _canonical(value):
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def _unsealed(content, later, key):
    lines = gzip.decompress(pyrage.decrypt(content, [pyrage.x25519.Identity.from_str(key)])).decode()
    return tuple(map(hash, [*lines.split("\n"), *later]))


def _in_vault(path, key):
    """Without the study key, only what the passphrase opens."""
    with closing(_connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f"PRAGMA key = '{PASSPHRASE}'")
        if connection.execute("PRAGMA cipher_integrity_check").fetchall():
            return None
        copies = {}
        query = "SELECT copy, session, line FROM sessions JOIN events USING (copy) ORDER BY copy, position"
        for copy, session, line in connection.execute(query):
            copies.setdefault((session, copy), []).append(hash(line))
        if key and connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'sealed'").fetchall():
            for session, mark, cover, content, _ in connection.execute("SELECT * FROM sealed"):
                copies[session, mark] = _unsealed(content, json.loads(cover)["later"], key)
        ledgers = connection.execute("SELECT session, lines FROM ledgers").fetchall()
        return Held(
            frozenset((session, tuple(events)) for (session, _), events in copies.items()),
            frozenset(session for (session,) in connection.execute("SELECT session FROM tombstones")),
            frozenset((session, line) for session, lines in ledgers for line in lines.split("\n")),
        )


def _in_bundle(path, key):
    content = pyrage.decrypt(path.read_bytes(), [pyrage.x25519.Identity.from_str(key)])
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        if "sessions.jsonl" not in bundle.namelist():
            return None
        sessions, ledgers, withdrawals = (
            list(map(json.loads, bundle.open(f"{name}.jsonl")))
            for name in ("sessions", "ledgers", "withdrawals")
        )
        sealed = (
            list(map(json.loads, bundle.open("sealed.jsonl"))) if "sealed.jsonl" in bundle.namelist() else []
        )
    return Held(
        frozenset((each["id"], tuple(hash(_canonical(e)) for e in each["events"])) for each in sessions)
        | {(each["id"], _unsealed(b64decode(each["content"]), each["later"], key)) for each in sealed},
        frozenset(each["session"] for each in withdrawals),
        frozenset((each["session"], _canonical(entry)) for each in ledgers for entry in each["entries"]),
    )


@lru_cache(maxsize=500)
def _read(path, identity, key):
    try:
        return _in_bundle(path, key) if identity[0].startswith(b"age-") else _in_vault(path, key)
    except (sqlcipher3.Error, MemoryError, pyrage.DecryptError, zipfile.BadZipFile):
        return None


def in_file(path, key):
    """What a vault, a backup or a bundle holds. None for any other file, and for a damaged one."""
    if not path.is_file() or (about := path.stat()).st_size < 700:
        return None
    with path.open("rb") as file:
        return _read(path, (file.read(4096), about.st_size, about.st_mtime_ns), key)


def in_folder(folder, key):
    found = Held()
    for parent, _, names in os.walk(folder):
        for name in names:
            if not name.endswith((".recovery", ".lock")):
                found |= in_file(Path(parent, name), key) or Held()
    return found
