"""A vault's record of what went out and came in: laptops, bundle files, and sessions handed over."""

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

    @property
    def code(self) -> str:
        return keys.fingerprint(self.public_key)

    @property
    def awaits_confirmation(self) -> bool:
        """A coder's vault gets no updates: it must stay blind to everything outside its sample."""
        return not self.confirmed and self.role != Role.CODER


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
                latest = max(held, laptop, key=lambda each: (each.bundle_number, each.sessions))
                laptop = replace(latest, confirmed=held.confirmed)
            connection.execute(tables.laptops.insert().prefix_with("OR REPLACE"), asdict(laptop))

    def confirm(self, laptop: Laptop, confirmed: bool = True) -> None:
        change = tables.laptops.update().filter_by(public_key=laptop.public_key).values(confirmed=confirmed)
        with self._database.transaction() as connection:
            connection.execute(change)

    def note_arrivals(self, arrivals: Iterable[tuple[str, str]]) -> None:
        """Remember each (session, file), so that a withdrawal can name the files to delete."""
        if rows := [{"session": session, "file": file} for session, file in arrivals]:
            with self._database.transaction() as connection:
                connection.execute(tables.arrivals.insert().prefix_with("OR IGNORE"), rows)

    def arrivals(self, *, withdrawn_only: bool = False) -> list[tuple[str, str]]:
        query = select(tables.arrivals).order_by("file")
        if withdrawn_only:
            query = query.where(tables.arrivals.c.session.in_(select(tables.tombstones.c.session)))
        with self._database.transaction() as connection:
            return [(session, file) for session, file in connection.execute(query)]

    def note_delivered(self, digests: Iterable[str], *, confirmed: bool) -> None:
        """Sessions (by hash) and withdrawals (by id) that a bundle took, or that an update confirms."""
        if rows := [{"digest": digest, "confirmed": confirmed} for digest in digests]:
            insert = tables.deliveries.insert().prefix_with("OR REPLACE" if confirmed else "OR IGNORE")
            with self._database.transaction() as connection:
                connection.execute(insert, rows)

    def delivered(self) -> dict[str, bool]:
        """Whether each delivery has been confirmed."""
        with self._database.transaction() as connection:
            return {row.digest: row.confirmed for row in connection.execute(select(tables.deliveries))}
