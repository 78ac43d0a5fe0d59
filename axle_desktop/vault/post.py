"""A vault's record of what went out and came in: laptops, files, and work handed over."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from sqlalchemy import select

from axle_desktop.vault import keys, tables
from axle_desktop.vault.database import Database
from axle_desktop.vault.settings import Role


@dataclass(frozen=True)
class Laptop:
    """Another vault, as its latest bundle described it."""

    public_key: str
    site: str
    role: str
    confirmed: bool
    bundle_number: int
    bundle_file: str
    written: str
    sessions: int
    complete: int
    format: int
    """That of its bundle, and so the newest that its app is known to read."""
    signer: str = ""
    """The key of its first signed bundle, which every later one must have. Empty if it has signed none."""
    retired: bool = False
    app_version: str = ""
    version: str = ""
    """The study version that it was using. A bundle in format 1 doesn't say."""

    @property
    def code(self) -> str:
        return keys.fingerprint(self.public_key)

    @property
    def awaits_confirmation(self) -> bool:
        """A coder's vault gets no updates: it must stay blind to everything outside its sample."""
        return not (self.confirmed or self.retired) and self.role != Role.CODER


class Post:
    def __init__(self, database: Database) -> None:
        self._database = database

    def laptops(self) -> list[Laptop]:
        with self._database.transaction() as connection:
            return [
                Laptop(*row)
                for row in connection.execute(select(tables.laptops).order_by("site", "public_key"))
            ]

    def meet(self, laptop: Laptop) -> None:
        """Remember a laptop's latest bundle, by its number and never by a clock."""
        with self._database.transaction() as connection:
            row = connection.execute(select(tables.laptops).filter_by(public_key=laptop.public_key)).first()
            if row:
                held = Laptop(*row)
                latest = max(held, laptop, key=lambda each: (each.format, each.bundle_number, each.sessions))
                signer = held.signer or laptop.signer
                laptop = replace(latest, confirmed=held.confirmed, retired=held.retired, signer=signer)
            connection.execute(tables.laptops.insert().prefix_with("OR REPLACE"), asdict(laptop))

    def confirm(self, laptop: Laptop, confirmed: bool = True) -> None:
        """A retired laptop is left as it is."""
        change = tables.laptops.update().filter_by(public_key=laptop.public_key, retired=False)
        with self._database.transaction() as connection:
            connection.execute(change.values(confirmed=confirmed))

    def retire(self, laptop: Laptop, retired: bool = True) -> None:
        """Either way, it is left unconfirmed."""
        change = tables.laptops.update().filter_by(public_key=laptop.public_key, retired=not retired)
        with self._database.transaction() as connection:
            connection.execute(change.values(retired=retired, confirmed=False))

    def note_arrivals(self, arrivals: Iterable[tuple[str, str]]) -> None:
        """Remember each (session, file), so that a withdrawal can name the files to delete."""
        if rows := [{"session": session, "file": file} for session, file in arrivals]:
            with self._database.transaction() as connection:
                connection.execute(tables.arrivals.insert().prefix_with("OR IGNORE"), rows)

    def arrivals(self) -> list[tuple[str, str]]:
        with self._database.transaction() as connection:
            rows = connection.execute(select(tables.arrivals).order_by("file"))
            return [(session, file) for session, file in rows]

    def cover(self, stamp: str, withdrawals: int = 0, sealings: int = 0) -> None:
        """Remember that the vault holds all that a file holds, and how far erasing has reached in it."""
        if stamp:
            row = {"stamp": stamp, "withdrawals": withdrawals, "sealings": sealings}
            with self._database.transaction() as connection:
                connection.execute(tables.covered.insert().prefix_with("OR REPLACE"), row)

    def covered(self) -> dict[str, int]:
        """The number of withdrawals in each covered file, by its `files.stamp`."""
        with self._database.transaction() as connection:
            return {row.stamp: row.withdrawals for row in connection.execute(select(tables.covered))}

    def covered_before(self, withdrawals: int, sealings: int) -> set[str]:
        """The stamps of the covered files that have had fewer withdrawals, or fewer sealings."""
        table = tables.covered.c
        query = select(table.stamp).where((table.withdrawals < withdrawals) | (table.sealings < sealings))
        with self._database.transaction() as connection:
            return set(connection.scalars(query))

    def restamp(self, old: str, new: str) -> None:
        """A file was rewritten with the same content."""
        with self._database.transaction() as connection:
            connection.execute(tables.covered.update().filter_by(stamp=old).values(stamp=new))

    def forget_covered(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(tables.covered.delete())

    def note_written(self, digests: Iterable[str]) -> None:
        """Sessions and ledgers (by hash) and withdrawals (by id) that are in a bundle."""
        self._note(digests, confirmed=False)

    def acknowledge(self, digests: Iterable[str]) -> None:
        """All that the lead vault now has. What it no longer has must be handed over again."""
        with self._database.transaction() as connection:
            connection.execute(tables.deliveries.delete().where(tables.deliveries.c.confirmed))
            self._note(digests, confirmed=True)

    def _note(self, digests: Iterable[str], *, confirmed: bool) -> None:
        if rows := [{"digest": digest, "confirmed": confirmed} for digest in digests]:
            insert = tables.deliveries.insert().prefix_with("OR REPLACE" if confirmed else "OR IGNORE")
            with self._database.transaction() as connection:
                connection.execute(insert, rows)

    def delivered(self) -> dict[str, bool]:
        """For each thing that is in a bundle or was acknowledged: whether it was acknowledged."""
        with self._database.transaction() as connection:
            return {row.digest: row.confirmed for row in connection.execute(select(tables.deliveries))}
