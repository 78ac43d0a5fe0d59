"""The study versions in a vault."""

from sqlalchemy import select

from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import settings, tables
from axle_desktop.vault.database import Database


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
                self._parsed[version_hash] = StudyVersion.parse(connection.execute(query).scalar_one())
        return self._parsed[version_hash]

    def all(self) -> list[StudyVersion]:
        with self._database.transaction() as connection:
            hashes = connection.scalars(select(tables.versions.c.hash).order_by("hash")).all()
        return [self.get(each) for each in hashes]

    @property
    def current(self) -> StudyVersion:
        return self.get(settings.read(self._database).version)

    def adopt(self, version: StudyVersion, amendment: int) -> bool:
        """Make `version` current if it comes later in the lead vault's sequence. Say whether it did."""
        with self._database.transaction():
            self.add(version)
            held = settings.read(self._database)
            later = (amendment, version.hash) > (held.amendment, held.version)
            if later:
                settings.write(self._database, version=version.hash, amendment=amendment)
            return later
