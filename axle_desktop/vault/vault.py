"""An open vault: the one way in to a study's data."""

import hmac
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from axle_desktop import files
from axle_desktop.errors import AxleError, BadInput
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.log import Lines, Outcome
from axle_desktop.records.session import Session, Tombstone
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import backups, keys, migrations, opening, places, settings, tombstones
from axle_desktop.vault.cards import Cards
from axle_desktop.vault.database import Database
from axle_desktop.vault.desk import Desk
from axle_desktop.vault.ledgers import Ledgers
from axle_desktop.vault.post import Post
from axle_desktop.vault.sessions import Sessions
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.versions import Versions


class Vault:
    """Safe to share between threads. Close it, or use it in a `with` block."""

    def __init__(self, database: Database, passphrase: str) -> None:
        self.path = database.path
        self.passphrase = passphrase
        self.transaction = database.transaction
        self._database = database
        self._cleanup = ExitStack()
        self.versions = Versions(database)
        self.cards = Cards(database)
        self.sessions = Sessions(database, self.versions, self.cards)
        self.tombstones = tombstones.Tombstones(database, self.versions, self.sessions)
        self.ledgers = Ledgers(database)
        self.desk = Desk(database)
        self.post = Post(database)

    @classmethod
    def create(cls, path: Path, passphrase: str, version: StudyVersion, about: Settings) -> Self:
        """The file gets its name only when it is whole."""
        cls.require_free(path)
        passphrase = keys.spellings(passphrase)[0]
        with opening.locked(path), files.replacing(path) as temporary:
            temporary.touch(0o600)
            with cls(Database(temporary, passphrase), passphrase) as vault:
                migrations.upgrade(vault._database)
                vault.versions.add(version)
                vault.change(**about.model_dump(mode="json") | {"version": version.hash})
            keys.write_recovery(path, passphrase, about.study_public_key)
        return cls.open(path, passphrase)

    @classmethod
    def open(cls, path: Path, passphrase: str) -> Self:
        cls.require_file(path)
        path = path.resolve()
        if places.is_backup(path):
            raise BadInput(
                f"{path.name} is a backup, which is never changed. Merge it, or use `axle restore`."
            )
        with ExitStack() as cleanup:
            cleanup.enter_context(opening.locked(path))
            vault = cls(*opening.unlock(path, passphrase))
            cleanup.callback(vault._database.close)
            if vault._database.format() < migrations.FORMAT:
                vault.back_up()
                migrations.upgrade(vault._database)
            for session_id in tombstones.read_list(places.withdrawn(path)):
                vault.tombstones.add(Tombstone(session=session_id))
            with suppress(AxleError):  # A full disk mustn't keep the vault shut; this is tried again later.
                vault.finish_erasing()
                if not places.recovery(path).exists():
                    keys.write_recovery(path, vault.passphrase, vault.settings.study_public_key)
            vault._cleanup = cleanup.pop_all()
        return vault

    @classmethod
    @contextmanager
    def peek(cls, path: Path, passphrase: str) -> Iterator[Self]:
        """Read a backup without changing it or writing beside it."""
        cls.require_file(path)
        with cls(*opening.unlock(path, passphrase, read_only=True)) as vault:
            if vault._database.format() == migrations.FORMAT:
                yield vault
                return
            with tempfile.TemporaryDirectory() as folder:
                vault.copy_to(copy := Path(folder, "copy.axle"))
                with cls.open(copy, passphrase) as migrated:
                    yield migrated

    @staticmethod
    def require_file(path: Path) -> None:
        if not path.is_file():
            raise BadInput(f"There is no vault at {path}. Check the name and the drive.")

    @staticmethod
    def require_free(path: Path) -> None:
        if path.exists():
            raise BadInput(f"{path} already exists, and is never written over. Choose another name.")
        if places.backups(path):
            raise BadInput(
                f"Backups of an earlier {path.name} are there. Restore them, or choose another name."
            )

    def close(self) -> None:
        self._database.close()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return settings.read(self._database)

    def change(self, **values: object) -> None:
        """Change some of `Settings`."""
        settings.write(self._database, **values)

    @property
    def study(self) -> Study:
        return self.versions.current.study

    def require_lead(self, action: str) -> None:
        if self.settings.role is not Role.LEAD:
            raise BadInput(
                f"Only the lead vault can {action}, and {self.path.name} isn't it. Ask the researcher."
            )

    def accepts(self, typed: str) -> bool:
        return any(
            hmac.compare_digest(each.encode(), self.passphrase.encode()) for each in keys.spellings(typed)
        )

    def merge_session(self, session: Session, lines: Lines | None = None, *, local: bool = False) -> Outcome:
        """Take in a copy of a session, whose study version is already here. Nothing passes a tombstone."""
        with self.transaction():
            if self.tombstones.get(session.id):
                self.tombstones.add(self.tombstones.of(session))
                return Outcome.WITHDRAWN
            return self.sessions.put(session, lines or session.lines, local=local)

    def finish_erasing(self) -> list[str]:
        """After a withdrawal: list it beside the vault, rewrite the file, and replace the older backups."""
        if not self.settings.needs_scrub:
            return []
        tombstones.write_list(places.withdrawn(self.path), (each.session for each in self.tombstones.all()))
        self._database.scrub()
        warnings = backups.make(self._database, self.passphrase)
        self.change(needs_scrub=False)
        return warnings

    def back_up(self) -> list[str]:
        """Returns a warning if the second drive couldn't be written."""
        if self.settings.needs_scrub:
            return self.finish_erasing()
        return backups.make(self._database, self.passphrase)

    def try_back_up(self) -> list[str]:
        """After work that is already stored, a backup that fails is a warning and not a failure."""
        try:
            return self.back_up()
        except AxleError as error:
            erasing = "Older backups still hold withdrawn answers. " if self.settings.needs_scrub else ""
            return [f"{erasing}No backup was made. {error}"]

    def copy_to(self, path: Path) -> None:
        self._database.copy_to(path)

    def dataset(self, practice: bool = False) -> Dataset:
        """The real sessions, or else the practice ones. Use it while the vault is open."""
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
