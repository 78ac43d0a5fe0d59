"""Restoring a vault from its backups, and from whatever can still be read in the damaged file."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from axle_desktop import files
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.exchange import copies
from axle_desktop.exchange.results import FileResult
from axle_desktop.vault import opening, places
from axle_desktop.vault.errors import Damaged, WrongPassphrase
from axle_desktop.vault.sessions import Summary
from axle_desktop.vault.vault import Vault


def backups_under(folder: Path) -> list[Path]:
    """The backups in a folder of them, or on the drive that holds such a folder."""
    return [path for each in (folder, *folder.glob("*.backups")) for path in places.backups_in(each)]


def open_afresh(path: Path, passphrase: str, candidates: list[Path]) -> Vault:
    """Open the vault. If it is damaged or gone, first put its newest sound backup in its place."""
    if path.exists():
        with suppress(Damaged):
            return Vault.open(path, passphrase)
    failure: AxleError = BadInput(
        f"No backup of {path.name} was found. Choose the drive that holds its backups."
    )
    with opening.locked(path):
        for backup in sorted(candidates, key=lambda each: each.name, reverse=True):
            try:
                with Vault.peek(backup, passphrase) as source:
                    if path.exists():
                        with files.writing(path):
                            path.rename(f"{path}.damaged-{len(places.damaged(path)) + 1}")
                    source.copy_to(path)
                    break
            except (Damaged, WrongPassphrase) as error:
                failure = error
        else:
            raise failure
    return Vault.open(path, passphrase)


def salvage(vault: Vault, damaged: Path) -> FileResult:
    """Take each session that can still be read. One bad page spoils a connection, so it is opened again."""
    result = FileResult(damaged, "What could be read from the damaged file.")

    def attempt(step: Callable[[Vault], object]) -> bool:
        opened = (
            opening.try_passphrase(damaged, vault.passphrase, read_only=False)
            if damaged.stat().st_size
            else None
        )
        if opened:
            with Vault(*opened) as source, suppress(Damaged), vault.transaction():
                if source.settings.identity == vault.settings.identity:
                    step(source)
                    return True
        return False

    def withdrawals(source: Vault) -> None:
        for tombstone in source.tombstones.all():
            vault.tombstones.add(tombstone)

    listed: list[Summary] = []
    attempt(withdrawals)
    if not attempt(lambda source: listed.extend(source.sessions.summaries(every_copy=True))):
        result.reject(
            "Its list of sessions", "it is unreadable, so work since the last backup may be missing"
        )
    held = {copy.digest for copy in vault.sessions.summaries(every_copy=True)}
    for copy in listed:
        if copy.digest not in held and not attempt(
            partial(copies.take_session, vault, copy=copy, result=result, own=True)
        ):
            result.reject("The latest part of one session", "it is on a damaged page")
    attempt(partial(copies.take_the_rest, vault, result=result))
    return result
