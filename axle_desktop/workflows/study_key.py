"""Turning sealing on, and showing that the study key, on which it all rests, has a second copy."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import assets
from axle_desktop.errors import BadInput
from axle_desktop.vault import drives, keys
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

WARNING = (
    "Laptops will seal their sessions to the study key. If it is lost together with the lead vault, nobody "
    "can ever read them. Keep a second copy away from this computer."
)


@dataclass(frozen=True)
class KeyState:
    sealing: bool
    needs_copy: bool


def state(vault: Vault) -> KeyState:
    held = vault.settings
    return KeyState(held.seal, held.role is Role.LEAD and held.seal and not held.key_copied)


def start_sealing(vault: Vault) -> None:
    """It reaches the laptops with the next kit or update."""
    vault.require_lead("turn sealing on")
    vault.change(seal=True)


def require_copy(vault: Vault) -> None:
    if state(vault).needs_copy:
        raise BadInput("First make a second copy of the study key, on another drive or on paper.")


def _key(vault: Vault) -> str:
    vault.require_lead("copy the study key")
    return vault.settings.study_key or ""


def for_paper(vault: Vault) -> str:
    """The key in short groups, to be copied out."""
    name, one, rest = _key(vault).partition("1")
    return " ".join([name + one, *textwrap.wrap(rest, 5)])


def copy_from_paper(vault: Vault, typed: str) -> None:
    if keys.key_in(typed) != _key(vault):
        raise BadInput("That isn't the study key. Compare your paper with it, group by group, and try again.")
    vault.change(key_copied=True)


def copy_to_drive(vault: Vault, folder: Path) -> Path:
    """Write the key to another drive, and read it back."""
    if drives.same_disk(folder, vault.path) or drives.same_disk(folder, assets.home()):
        raise BadInput(f"{folder} is on this computer's own disk. Choose a stick or another drive.")
    path = folder / f"study-key-{keys.fingerprint(vault.settings.study_public_key)}.txt"
    if not path.exists():
        keys.write_key(path, _key(vault))
    copy_from_paper(vault, keys.read_key(path))
    return path
