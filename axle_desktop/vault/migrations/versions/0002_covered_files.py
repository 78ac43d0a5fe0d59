"""Format 2: which files a vault covers, sessions that can't be read, and each laptop's format."""

from alembic import op

revision = "0002"
down_revision = "0001"

_STATEMENTS = (
    "CREATE TABLE covered (stamp TEXT NOT NULL PRIMARY KEY, withdrawals INTEGER NOT NULL)",
    "CREATE TABLE unreadable (session TEXT NOT NULL, digest TEXT NOT NULL, lines TEXT NOT NULL, "
    "PRIMARY KEY (session, digest))",
    "ALTER TABLE laptops ADD COLUMN format INTEGER NOT NULL DEFAULT 1",
    "DELETE FROM settings WHERE name = 'stale_backups'",
    # A bundle's name gives a site and a date, which aren't to be kept for someone who has withdrawn.
    "UPDATE settings SET value = 'true' WHERE name = 'needs_scrub' "
    "AND EXISTS (SELECT 1 FROM arrivals JOIN tombstones USING (session))",
    "DELETE FROM arrivals WHERE session IN (SELECT session FROM tombstones)",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
