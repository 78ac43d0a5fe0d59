"""From the first format to the second."""

from alembic import op

from axle_desktop.study import format1

revision = "0002"
down_revision = "0001"

_CARD = format1.layout()["card"]
_STATEMENTS = (
    "CREATE TABLE covered (stamp TEXT NOT NULL PRIMARY KEY, withdrawals INTEGER NOT NULL, "
    "sealings INTEGER NOT NULL)",
    "CREATE TABLE sealed (session TEXT NOT NULL, mark TEXT NOT NULL, cover TEXT NOT NULL, "
    "content BLOB NOT NULL, drafts BLOB NOT NULL, PRIMARY KEY (session, mark))",
    "CREATE TABLE readings (session TEXT NOT NULL PRIMARY KEY, edition TEXT NOT NULL, content TEXT NOT NULL)",
    "CREATE TABLE superseded (session TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (session, mark))",
    "CREATE TABLE unreadable (session TEXT NOT NULL, digest TEXT NOT NULL, lines TEXT NOT NULL, "
    "PRIMARY KEY (session, digest))",
    "ALTER TABLE laptops ADD COLUMN format INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE laptops ADD COLUMN signer TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE laptops ADD COLUMN retired BOOLEAN NOT NULL DEFAULT 0",
    "ALTER TABLE laptops ADD COLUMN app_version TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE laptops ADD COLUMN version TEXT NOT NULL DEFAULT ''",
    "CREATE TABLE coverage (item TEXT NOT NULL PRIMARY KEY, turn INTEGER NOT NULL, every INTEGER NOT NULL)",
    "DELETE FROM settings WHERE name = 'stale_backups'",
    # A bundle's name gives a site and a date, which aren't to be kept for someone who has withdrawn.
    "UPDATE settings SET value = 'true' WHERE name = 'needs_scrub' "
    "AND EXISTS (SELECT 1 FROM arrivals JOIN tombstones USING (session))",
    "DELETE FROM arrivals WHERE session IN (SELECT session FROM tombstones)",
    "ALTER TABLE cards RENAME TO old_cards",
    "CREATE TABLE cards (session TEXT NOT NULL, item TEXT NOT NULL, post TEXT NOT NULL, site TEXT NOT NULL, "
    "practice BOOLEAN NOT NULL, label TEXT NOT NULL, from_update BOOLEAN NOT NULL, approved BOOLEAN, "
    "reason TEXT NOT NULL, PRIMARY KEY (session, item))",
    f"INSERT INTO cards SELECT session, item, post, site, practice, CAST({_CARD['label']} AS TEXT), "
    f"from_update, approved, {_CARD['reason']} FROM old_cards",
    "DROP TABLE old_cards",
    "CREATE INDEX ix_cards_post ON cards (post)",
    "CREATE TABLE media (hash TEXT NOT NULL PRIMARY KEY, content BLOB NOT NULL)",
)


def upgrade() -> None:
    for statement in _STATEMENTS:
        op.execute(statement)
