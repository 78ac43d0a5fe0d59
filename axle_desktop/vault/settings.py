"""What a vault knows about itself."""

import json
from enum import StrEnum
from typing import Annotated

from pydantic import Field, SkipValidation
from sqlalchemy import select

from axle_desktop.records.events import Record
from axle_desktop.vault import keys, signing, tables
from axle_desktop.vault.database import Database

_Folder = Annotated[str, SkipValidation]
"""A path as the system gave it, which need not be valid Unicode."""


class Role(StrEnum):
    LEAD = "lead"
    LAPTOP = "laptop"
    ANALYST = "analyst"
    CODER = "coder"


class Settings(Record):
    role: Role
    site: str
    study_public_key: str
    """Also the study's identity: it is the same in all of a study's files."""
    study_key: str | None = Field(default=None, repr=False)
    identity: str = Field(default_factory=keys.new_identity, repr=False)
    """This vault's own age key, to which updates are encrypted."""
    lead_signer: str = ""
    """The key that must have signed a kit or an update. Empty until one is known, and in the lead vault."""
    version: str = ""
    amendment: int = 1
    """The current version's place in the lead vault's sequence."""
    amendment_floor: int = 0
    """After a restore: a place that the next amendment must pass, since later ones may be lost."""
    update_number: int = 0
    """The highest update that this vault has issued, taken in or heard of."""
    bundle_number: int = 0
    backup_number: int = 0
    backed_up: str = ""
    second_drive: _Folder | None = None
    drive_mark: str = ""
    """See `drives`. Empty for a drive that was chosen in format 1, until it is next backed up to."""
    drive_withdrawals: int = 0
    """How many withdrawals there were when the second drive was last known to be rid of them all."""
    earlier_drives: tuple[_Folder, ...] = ()
    """Drives that are no longer used, and still had backups when they were dropped."""
    seal: bool = False
    """Whether the study's laptops seal their sessions. Once on, it stays on."""
    sealings: int = 0
    """Goes up whenever the vault gains a sealed copy, which older backups may hold in readable form."""
    practised: bool = False
    key_copied: bool = False
    """The lead has shown that the study key exists away from this computer."""
    former_passphrases: tuple[str, ...] = Field(default=(), repr=False)
    """By which backups from before a change of passphrase are brought up to date."""
    needs_scrub: bool = False
    """Erased rows may still be in the file's unused space."""
    study_folder: _Folder | None = None
    held_files: Annotated[dict[str, str], SkipValidation] = Field(default_factory=dict)
    """By path, why each file that waits for a researcher's decision wasn't merged."""

    @property
    def public_key(self) -> str:
        return keys.public_key(self.identity)

    @property
    def seals(self) -> bool:
        """Whether this vault seals its own sessions. One that holds the study key would gain nothing."""
        return self.seal and self.role is Role.LAPTOP

    @property
    def signer(self) -> str:
        """The key by which this vault's signatures are checked."""
        return signing.signer(self.identity)


def read(database: Database) -> Settings:
    """A vault that is about to be migrated may have names that are no longer used. They are passed over."""
    with database.transaction() as connection:
        rows = connection.execute(select(tables.settings)).all()
    return Settings.model_validate(
        {name: json.loads(value) for name, value in rows if name in Settings.model_fields}
    )


def write(database: Database, **values: object) -> None:
    if rows := [{"name": name, "value": json.dumps(value)} for name, value in values.items()]:
        with database.transaction() as connection:
            connection.execute(tables.settings.insert().prefix_with("OR REPLACE"), rows)
