"""Reading every row that is still sound out of a damaged vault or backup."""

from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import sqlcipher3
from sqlalchemy import select

from axle_desktop.records.log import Lines, digest
from axle_desktop.vault import migrations, tables
from axle_desktop.vault.contents import Copy
from axle_desktop.vault.database import Database, Key, connect
from axle_desktop.vault.sessions import parse
from axle_desktop.vault.store import Store

Row = tuple[Any, ...]
_LONGEST_JUMP = 2**22


@dataclass(frozen=True)
class Salvaged:
    store: Store
    """In memory and in today's format, with each row that could be read."""
    broken: set[str]
    """The tables in which a bad page was met."""


def _scan(path: Path, key: Key, query: str) -> tuple[list[Row], bool]:
    """The rows up to the first bad page, and whether that was all. A bad page spoils its connection."""
    rows: list[Row] = []
    try:
        with closing(connect(path, key)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # Or a file that is cut short is refused whole.
            cursor = connection.execute(query)
            while row := cursor.fetchone():
                rows.append(row)
    except (sqlcipher3.Error, MemoryError):
        return rows, False
    return rows, True


def _rows(path: Path, key: Key, table: str) -> tuple[list[Row], bool]:
    """A table's readable rows, and whether that is all. It jumps past a bad page, then reads back to it."""

    def where(condition: str) -> tuple[list[Row], bool]:
        return _scan(path, key, f"SELECT rowid, * FROM {table} WHERE {condition}")

    rows: list[Row] = []
    last, jump = 0, 0
    while jump <= _LONGEST_JUMP:
        found, ended = where(f"rowid > {last + jump} ORDER BY rowid")
        if jump and (found or ended):
            found = where(f"rowid BETWEEN {last + 1} AND {last + jump} ORDER BY rowid DESC")[0][::-1] + found
        # The driver reads one row ahead, so it fails a row early: the neighbours are asked for by number.
        for step in (1, 2) if not ended and (found or not jump) else ():
            found += where(f"rowid = {(found[-1][0] if found else last) + step} LIMIT 1")[0]
        rows += [row[1:] for row in found]
        if ended:
            return rows, not jump
        last, jump = (found[-1][0], 1) if found else (last, jump * 4 or 1)
    return rows, False


def read(path: Path, key: Key) -> Salvaged | None:
    """None if the file's first page or its list of tables is lost, or the key isn't its own."""
    found, _ = _scan(path, key, "PRAGMA user_version")
    if (
        not found
        or not _scan(path, key, "SELECT 1 FROM sqlite_master")[1]
        or not 0 < found[0][0] <= migrations.FORMAT
    ):
        return None
    database, broken = Database(path, key, in_memory=True), set()
    migrations.upgrade(database, found[0][0])
    with database.transaction() as connection:
        names = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'table'").scalars()
        for table in set(names) - {"alembic_version"}:
            rows, whole = _rows(path, key, table)
            if not whole:
                broken.add(table)
            if rows:
                blanks = ", ".join("?" * len(rows[0]))
                connection.exec_driver_sql(f"INSERT OR IGNORE INTO {table} VALUES ({blanks})", rows)
    migrations.upgrade(database)
    return Salvaged(Store(database), broken)


def sessions(store: Store) -> tuple[list[Copy], set[str]]:
    """Each session as far as its events run unbroken, and the hashes of those that were longer."""
    listed = {each.copy: each for each in store.sessions.summaries(every_copy=True)}
    with store.transaction() as connection:
        rows = connection.execute(select(tables.events).order_by(*tables.events.primary_key)).all()
    copies = []
    for number, events in groupby(rows, key=lambda row: row.copy):
        lines: Lines = tuple(row.line for place, row in enumerate(events) if row.position == place)
        with suppress(ValueError):
            copies.append(
                Copy(parse(lines).id, digest(lines), lines, number not in listed or listed[number].local)
            )
    return copies, {each.digest for each in listed.values()} - {each.digest for each in copies}
