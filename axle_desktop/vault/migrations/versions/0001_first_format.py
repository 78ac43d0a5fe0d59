"""The first format."""

from alembic import op

revision = "0001"
down_revision = None

_TABLES = """
settings (name TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
versions (hash TEXT NOT NULL PRIMARY KEY, document TEXT NOT NULL);
sessions (copy INTEGER NOT NULL PRIMARY KEY, session TEXT NOT NULL, counted BOOLEAN NOT NULL,
    local BOOLEAN NOT NULL, digest TEXT NOT NULL, version TEXT NOT NULL, site TEXT NOT NULL,
    scenario TEXT NOT NULL, status TEXT NOT NULL, began TEXT NOT NULL, flags TEXT NOT NULL,
    practice BOOLEAN NOT NULL);
events (copy INTEGER NOT NULL, position INTEGER NOT NULL, line TEXT NOT NULL, PRIMARY KEY (copy, position));
drafts (session TEXT NOT NULL, page TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (session, page));
tombstones (session TEXT NOT NULL PRIMARY KEY, content TEXT NOT NULL);
allocations (cell TEXT NOT NULL PRIMARY KEY, remaining TEXT NOT NULL);
refusals (token TEXT NOT NULL PRIMARY KEY);
cards (session TEXT NOT NULL, item TEXT NOT NULL, post TEXT NOT NULL, site TEXT NOT NULL,
    practice BOOLEAN NOT NULL, harm INTEGER NOT NULL, from_update BOOLEAN NOT NULL, approved BOOLEAN,
    target TEXT, rationale TEXT NOT NULL, PRIMARY KEY (session, item));
ledgers (topic TEXT NOT NULL, author TEXT NOT NULL, session TEXT NOT NULL, rank INTEGER NOT NULL,
    lines TEXT NOT NULL, PRIMARY KEY (topic, author, session, rank));
laptops (public_key TEXT NOT NULL PRIMARY KEY, site TEXT NOT NULL, role TEXT NOT NULL,
    confirmed BOOLEAN NOT NULL, bundle_number INTEGER NOT NULL, bundle_file TEXT NOT NULL,
    written TEXT NOT NULL, sessions INTEGER NOT NULL, complete INTEGER NOT NULL);
arrivals (session TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (session, file));
deliveries (digest TEXT NOT NULL PRIMARY KEY, confirmed BOOLEAN NOT NULL)
"""


def upgrade() -> None:
    for table in _TABLES.split(";"):
        op.execute(f"CREATE TABLE {table.strip()}")
    for table, column in (("sessions", "session"), ("cards", "post"), ("ledgers", "session")):
        op.create_index(f"ix_{table}_{column}", table, [column])
