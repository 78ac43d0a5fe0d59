"""The tables of one vault file, without its lock and backups. A backup is read through this too."""

from collections import Counter
from pathlib import Path
from typing import Self

from axle_desktop.errors import BadInput
from axle_desktop.language import tr
from axle_desktop.records.dataset import Dataset
from axle_desktop.study.schema import Study
from axle_desktop.vault import migrations, opening, places, settings
from axle_desktop.vault.cards import Cards
from axle_desktop.vault.database import Database, Key
from axle_desktop.vault.desk import Desk
from axle_desktop.vault.ledgers import Ledgers
from axle_desktop.vault.post import Post
from axle_desktop.vault.readings import Readings
from axle_desktop.vault.sealed import SealedCopies
from axle_desktop.vault.sessions import Sessions, Summary
from axle_desktop.vault.settings import Settings
from axle_desktop.vault.shelf import Shelf
from axle_desktop.vault.tombstones import Tombstones
from axle_desktop.vault.versions import Versions


class Store:
    """Safe to share between threads. Close it, or use it in a `with` block."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        self.format_on_disk = migrations.FORMAT
        self.transaction = database.transaction
        self.versions = Versions(database)
        self.cards = Cards(database)
        self.sessions = Sessions(database, self.versions, self.cards)
        self.sealed = SealedCopies(database, self.cards)
        self.tombstones = Tombstones(database, self.versions, self.sessions, self.sealed)
        self.ledgers = Ledgers(database)
        self.readings = Readings(database)
        self.desk = Desk(database)
        self.post = Post(database)
        self.shelf = Shelf(places.recordings(self.path))

    @classmethod
    def peek(cls, path: Path, passphrase: str | Key, *, in_memory: bool = False) -> Self:
        """Read a vault or a backup as it is, without changing it or writing anything to disk."""
        cls.require_file(path)
        database = opening.unlock(path, passphrase, read_only=True)
        if (found := database.format()) < migrations.FORMAT or in_memory:
            database = database.move_to_memory()
            migrations.upgrade(database)
        store = cls(database)
        store.format_on_disk = found
        return store

    @staticmethod
    def require_file(path: Path) -> None:
        try:
            found = path.is_file()
        except OSError:
            found = False
        if not found:
            raise BadInput(tr("There is no vault at {path}. Check the name and the drive.", path=path))

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def passphrase(self) -> str:
        return self.database.key.passphrase

    @property
    def settings(self) -> Settings:
        return settings.read(self.database)

    def change(self, **values: object) -> None:
        """Change some of `Settings`."""
        settings.write(self.database, **values)

    @property
    def study(self) -> Study:
        return self.versions.current.study

    def summaries(self, *, every_copy: bool = False) -> list[Summary]:
        """Of readable and sealed sessions alike."""
        with self.transaction():
            readable, sealed = self.sessions.summaries(every_copy=every_copy), self.sealed.covers()
        ids = {each.id for each in readable}
        own = (
            cover.summary(not rank and cover.id not in ids)
            for each in sealed
            for rank, cover in enumerate(each)
        )
        return [
            *sorted((each for each in own if each.counted or every_copy), key=lambda each: each.began),
            *readable,
        ]

    def dataset(self, practice: bool = False) -> Dataset:
        """The real sessions, or else the practice ones. Use it while the vault is open."""
        if self.settings.seals:
            raise BadInput(
                tr(
                    "{name} seals its sessions, so reading them takes the study key. Give it with --key, or "
                    "merge a bundle into the lead vault.",
                    name=self.path.name,
                )
            )
        copies = [each for each in self.sessions.summaries(every_copy=True) if each.practice == practice]
        return Dataset(
            study=self.study,
            versions={
                each: self.versions.get(each).study for each in sorted({copy.version for copy in copies})
            },
            sessions=lambda: self.sessions.stream(practice=practice),
            tombstones=tuple(each for each in self.tombstones.all() if each.practice == practice),
            declined_consent=0 if practice else len(self.desk.refusals()),
            diverging=frozenset(id for id, count in Counter(copy.id for copy in copies).items() if count > 1),
            ledgers=tuple(self.ledgers.all()),
            practice=practice,
        )
