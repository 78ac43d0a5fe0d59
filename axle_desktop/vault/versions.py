"""The study versions in a vault, with their pictures and sounds."""

from collections.abc import Iterator
from functools import lru_cache

from sqlalchemy import select

from axle_desktop.study.media.source import Source
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import settings, tables
from axle_desktop.vault.database import Database

_parse = lru_cache(maxsize=8)(StudyVersion.parse)
"""A vault and its backups hold the same few versions."""


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._parsed: dict[str, StudyVersion] = {}

    def add(self, version: StudyVersion) -> None:
        row = {"hash": version.hash, "document": version.document}
        with self._database.transaction() as connection:
            connection.execute(tables.versions.insert().prefix_with("OR IGNORE"), row)
            for wanted, content in self.new_media(version):
                connection.execute(tables.media.insert(), {"hash": wanted, "content": content})

    def lacking(self, version: StudyVersion) -> set[str]:
        """The hashes of the version's pictures and sounds that aren't in this vault."""
        if not version.study.media:
            return set()
        with self._database.transaction() as connection:
            return set(version.study.media.values()) - set(connection.scalars(select(tables.media.c.hash)))

    def new_media(self, version: StudyVersion) -> Iterator[tuple[str, bytes]]:
        """The hash and content of each of those that the version has brought with it."""
        for wanted in sorted(self.lacking(version)):
            if content := version.study.source(wanted):
                yield wanted, content

    def _medium(self, wanted: str) -> bytes | None:
        with self._database.transaction() as connection:
            return connection.scalar(select(tables.media.c.content).filter_by(hash=wanted))

    def get(self, version_hash: str) -> StudyVersion:
        if version_hash not in self._parsed:
            query = select(tables.versions.c.document).where(tables.versions.c.hash == version_hash)
            with self._database.transaction() as connection:
                version = _parse(connection.execute(query).scalar_one())
            self._parsed[version_hash] = version.with_source(Source(self._medium))
        return self._parsed[version_hash]

    def hashes(self) -> list[str]:
        with self._database.transaction() as connection:
            return list(connection.scalars(select(tables.versions.c.hash).order_by("hash")))

    def all(self) -> list[StudyVersion]:
        return [self.get(each) for each in self.hashes()]

    @property
    def current(self) -> StudyVersion:
        return self.get(settings.read(self._database).version)
