"""What a vault knows about itself."""

import json
from enum import StrEnum

from pydantic import Field
from sqlalchemy import select

from axle_desktop.records.events import Record
from axle_desktop.vault import keys, tables
from axle_desktop.vault.database import Database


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
    version: str = ""
    amendment: int = 1
    """The current version's place in the lead vault's sequence."""
    update_number: int = 0
    """The highest update that this vault has issued, taken in or heard of."""
    bundle_number: int = 0
    backup_number: int = 0
    backed_up: str = ""
    second_drive: str | None = None
    stale_backups: int = 0
    """Backups up to this number may hold withdrawn words, and go as soon as their drive is reached."""
    needs_scrub: bool = False
    study_folder: str | None = None

    @property
    def public_key(self) -> str:
        return keys.public_key(self.identity)


def read(database: Database) -> Settings:
    with database.transaction() as connection:
        rows = connection.execute(select(tables.settings))
        return Settings.model_validate({name: json.loads(value) for name, value in rows})


def write(database: Database, **values: object) -> None:
    rows = [{"name": name, "value": json.dumps(value)} for name, value in values.items()]
    with database.transaction() as connection:
        connection.execute(tables.settings.insert().prefix_with("OR REPLACE"), rows)
