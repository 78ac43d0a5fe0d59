"""The study versions in a vault."""

from functools import lru_cache

from sqlalchemy import select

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

    def get(self, version_hash: str) -> StudyVersion:
        if version_hash not in self._parsed:
            query = select(tables.versions.c.document).where(tables.versions.c.hash == version_hash)
            with self._database.transaction() as connection:
                self._parsed[version_hash] = _parse(connection.execute(query).scalar_one())
        return self._parsed[version_hash]

    def hashes(self) -> list[str]:
        with self._database.transaction() as connection:
            return list(connection.scalars(select(tables.versions.c.hash).order_by("hash")))

    def all(self) -> list[StudyVersion]:
        return [self.get(each) for each in self.hashes()]

    @property
    def current(self) -> StudyVersion:
        return self.get(settings.read(self._database).version)
