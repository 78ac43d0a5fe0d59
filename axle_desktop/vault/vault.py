"""An open vault: the one way in to a study's data."""

import hmac
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from axle_desktop import files, logbook
from axle_desktop.errors import AxleError, BadInput, DiskFull, DriveError
from axle_desktop.language import tr
from axle_desktop.records.log import Lines, Outcome
from axle_desktop.records.session import Session
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import backups, keys, migrations, opening, places
from axle_desktop.vault.database import Database, Key
from axle_desktop.vault.pin import Pin
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.store import Store


def write_empty(path: Path, key: Key, version: StudyVersion, about: Settings) -> None:
    """Write a vault with no sessions. The file gets its name only when it is whole."""
    with files.replacing(path) as temporary:
        temporary.touch(0o600)
        with Store(Database(temporary, key)) as store:
            migrations.upgrade(store.database)
            store.versions.add(version)
            store.change(**dict(about) | {"version": version.hash})
        keys.write_recovery(path, key.passphrase, about.study_public_key)


class Vault(Store):
    """A store that is locked against other programs, and kept in step with its backups."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.notices: list[str] = []
        """What opening found that a person should be told."""
        self.pin = Pin()
        self._lock = ExitStack()
        self._changes_backed_up = 0

    @classmethod
    def create(cls, path: Path, passphrase: str, version: StudyVersion, about: Settings) -> Self:
        cls.require_free(path)
        key = Key(keys.spellings(passphrase)[0])
        with opening.locked(path):
            opening.set_aside(path)  # A journal left by an earlier file of this name.
            write_empty(path, key, version, about)
        return cls.open(path, key)

    @classmethod
    def open(cls, path: Path, passphrase: str | Key) -> Self:
        """On a disk that is full or read-only, it opens for reading, so that a bundle can still be made."""
        cls.require_file(path)
        path = path.resolve()
        if places.is_backup(path):
            raise BadInput(
                tr(
                    "{name} is a backup, which is never changed. Merge it, or use `axle restore`.",
                    name=path.name,
                )
            )
        try:
            return cls._open_to_write(path, passphrase)
        except (DiskFull, DriveError) as error:
            logbook.failure(error)
            vault = cls.snapshot(path, passphrase)
            vault.notices.append(
                tr(
                    "{name} is open for reading only: you can hand over a bundle, but nothing new can be "
                    "stored until you unlock it again. {error}",
                    name=path.name,
                    error=error,
                )
            )
            return vault

    @classmethod
    def snapshot(cls, path: Path, passphrase: str | Key) -> Self:
        """A read-only copy in memory of what `open` would give. It takes no lock, and writes nothing."""
        cls.require_file(path)
        vault = cls(opening.unlock(path, passphrase, read_only=True).move_to_memory())
        try:
            vault._bring_up_to_date()
            vault.database.freeze()
        except BaseException:
            vault.close()
            raise
        vault._changes_backed_up = vault.database.changes()
        return vault

    @classmethod
    def _open_to_write(cls, path: Path, passphrase: str | Key) -> Self:
        with ExitStack() as cleanup:
            cleanup.enter_context(opening.locked(path))
            vault = cls(opening.unlock(path, passphrase))
            cleanup.callback(vault.database.close)
            if vault.database.format() < migrations.FORMAT:
                backups.before_migration(vault)
            gained = vault._bring_up_to_date()
            if gained or backups.erasure_unfinished(vault):
                vault.notices += vault.try_back_up()
            with suppress(AxleError):
                # A change of passphrase may have been cut short before it reached this file.
                if vault.settings.former_passphrases or not places.recovery(path).exists():
                    keys.write_recovery(path, vault.passphrase, vault.settings.study_public_key)
            vault._changes_backed_up = vault.database.changes()
            vault._lock = cleanup.pop_all()
        return vault

    def _bring_up_to_date(self) -> bool:
        """Migrate, set bad records aside and take in what the backups know. Say whether they added work."""
        with self.transaction():
            if migrating := self.database.format() < migrations.FORMAT:
                migrations.upgrade(self.database)
                logbook.note("migrated", format=migrations.FORMAT)
            if self.sessions.audit(thorough=migrating):
                self.post.forget_covered()  # So that a sound copy is looked for in every backup.
        found = backups.catch_up(self)
        self.notices += found
        if lost := self.sessions.without_sound_copy():
            self.notices.append(
                tr(
                    "Sessions that can't be read, and are left out of counts and results: {count}. Their "
                    "records are kept, and go to the researcher in bundles.",
                    count=len(lost),
                )
            )
        return bool(found)

    @staticmethod
    def require_free(path: Path) -> None:
        with files.writing(path):
            taken = path.exists()
        if taken:
            raise BadInput(
                tr("{path} already exists, and is never written over. Choose another name.", path=path)
            )
        if places.backups(path):
            raise BadInput(
                tr(
                    "Backups of an earlier {name} are there. Restore them, or choose another name.",
                    name=path.name,
                )
            )

    def close(self) -> None:
        with self._lock:
            super().close()

    def require_lead(self, action: str) -> None:
        if self.settings.role is not Role.LEAD:
            raise BadInput(
                f"Only the lead vault can {action}, and {self.path.name} isn't it. Ask the researcher."
            )

    def admits(self, typed: str) -> bool:
        """Whether this lets the host back in while the vault is open: its passphrase, or their PIN."""
        return self.pin.tried(typed, passphrase=self.accepts(typed))

    def accepts(self, typed: str) -> bool:
        return any(
            hmac.compare_digest(keys.encoded(each), keys.encoded(self.passphrase))
            for each in keys.spellings(typed)
        )

    def merge_session(self, session: Session, lines: Lines | None = None, *, local: bool = False) -> Outcome:
        """Take in a copy of a session, whose study version is already here. Nothing passes a tombstone."""
        with self.transaction():
            if self.tombstones.get(session.id):
                self.tombstones.add(self.tombstones.of(session))
                return Outcome.WITHDRAWN
            return self.sessions.put(session, lines or session.lines, local=local)

    @property
    def changed_since_backup(self) -> bool:
        """Whether anything was written since it was opened or last backed up."""
        return self.database.changes() != self._changes_backed_up

    def back_up(self) -> list[str]:
        """Back up, and finish any erasure. Raises if no backup is made beside the vault; returns warnings."""
        outcome = self._back_up()
        if outcome.failure:
            raise type(outcome.failure)(" ".join([str(outcome.failure), *outcome.warnings]))
        return outcome.warnings

    def try_back_up(self) -> list[str]:
        """As `back_up`, for after work that is already stored: a failure is one more warning."""
        outcome = self._back_up()
        failed = (
            [tr("No backup was made on this computer. {failure}", failure=outcome.failure)]
            if outcome.failure
            else []
        )
        return [*failed, *outcome.warnings]

    def _back_up(self) -> backups.Made:
        outcome = backups.make(self)
        if not outcome.failure:
            self._changes_backed_up = self.database.changes()
        return outcome
