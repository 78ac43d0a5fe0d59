"""The file that a host sends to the researcher for help: counts, sizes and the log, in plain text.

Everything in it is named here field by field, so that no participant's text, code or key can get in.
"""

import platform
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from axle_desktop import __version__, assets, clock, files, logbook
from axle_desktop.errors import AxleError
from axle_desktop.llm import catalogue
from axle_desktop.llm.catalogue import size_in_words
from axle_desktop.study.versions import short
from axle_desktop.vault import backups, drives, keys, migrations, places
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.overview import overview

FILE_NAME = "axle-diagnosis.txt"


def write(out: Path, vault: Vault | None = None, path: Path | None = None) -> None:
    """With an open `vault`, or else the `path` of one that is locked or won't open, or with neither."""
    path = vault.path if vault else path
    sections = {"Computer": _computer()}
    if path:
        sections["Files"] = _files(path)
    if vault:
        sections["Vault"] = _vault(vault)
    text = [f"axle {__version__}, format {migrations.FORMAT}"]
    for title, lines in sections.items():
        text += ["", f"## {title}", *_as_far_as_it_goes(lines)]
    files.write_bytes(out, "\n".join([*text, "", "## Log", logbook.read()]).encode(errors="replace"))


def write_for_file(out: Path, path: Path | None, passphrase: Callable[[], str]) -> None:
    """The vault is only read, so it may be open in the window. If it won't open, the log says why."""
    vault = None
    if path:
        if not places.backups(path):
            Vault.require_file(path)
        try:
            vault = Vault.snapshot(path, passphrase())
        except AxleError as error:
            logbook.failure(error)
    try:
        write(out, vault, path)
    finally:
        if vault:
            vault.close()


def _as_far_as_it_goes(lines: Iterator[str]) -> Iterator[str]:
    """This is asked for when something is broken, so a section that fails doesn't stop the others."""
    try:
        yield from lines
    except Exception as error:
        logbook.failure(error)
        yield f"The rest couldn't be read: {type(error).__name__}"


def _computer() -> Iterator[str]:
    yield f"System: {platform.platform()}, Python {platform.python_version()}"
    yield f"Clock: {clock.now().isoformat(timespec='seconds')}"
    memory = psutil.virtual_memory()
    yield f"Cores: {psutil.cpu_count()}"
    yield f"Memory: {size_in_words(memory.available)} free of {size_in_words(memory.total)}"
    with suppress(OSError):
        yield f"Disk: {size_in_words(shutil.disk_usage(assets.home()).free)} free"
    yield f"Models: {', '.join(each.name for each in catalogue.listing() if each.installed) or 'none'}"


def _sizes(paths: list[Path]) -> str:
    return ", ".join(f"{path.name} ({path.stat().st_size} bytes)" for path in paths) or "none"


def _files(path: Path) -> Iterator[str]:
    yield f"Its disk: {size_in_words(shutil.disk_usage(path.absolute().parent).free)} free"
    beside = (path, places.journal(path), places.recovery(path), places.withdrawn(path))
    yield f"There: {_sizes([each for each in beside if each.exists()])}"
    yield f"Backups: {_sizes(places.backups(path))}"
    yield f"Damaged copies: {_sizes(places.damaged(path))}"


def _vault(vault: Vault) -> Iterator[str]:
    held, counts = vault.settings, overview(vault)
    yield f"Role: {held.role}, at {held.site}, code {keys.fingerprint(held.public_key)}"
    yield f"Study version: {short(held.version)}, amendment {held.amendment}, update {held.update_number}"
    yield f"Bundles written: {held.bundle_number}"
    states = Counter(each.status.value for each in counts.sessions if not each.practice)
    yield f"Sessions: {', '.join(f'{count} {state}' for state, count in sorted(states.items())) or 'none'}"
    yield f"Practice sessions: {counts.practice}"
    yield f"Diverging: {counts.diverging}"
    yield f"Unreadable: {len(vault.sessions.without_sound_copy())}"
    yield f"Not handed over: {len(counts.to_hand_over)}. Not confirmed: {len(counts.unconfirmed)}"
    yield f"Withdrawn: {counts.withdrawn}. Not confirmed: {counts.withdrawals_unconfirmed}"
    yield f"Last backup: number {held.backup_number}, {held.backed_up or 'never'}"
    drive = drives.find(held)
    state = (
        "none chosen" if not held.second_drive else _sizes(places.backups_in(drive)) if drive else "missing"
    )
    yield f"Second drive: {state}"
    yield f"Erasure unfinished: {'yes' if backups.erasure_unfinished(vault) else 'no'}"
