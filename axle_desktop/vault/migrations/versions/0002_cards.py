"""Cards for any question."""

from alembic import op

from axle_desktop.study import format1

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    old = format1.layout()["card"]
    op.execute("ALTER TABLE cards RENAME TO old_cards")
    op.execute(
        """CREATE TABLE cards (session TEXT NOT NULL, item TEXT NOT NULL, post TEXT NOT NULL,
        site TEXT NOT NULL, practice BOOLEAN NOT NULL, label TEXT NOT NULL, from_update BOOLEAN NOT NULL,
        approved BOOLEAN, reason TEXT NOT NULL, PRIMARY KEY (session, item))"""
    )
    op.execute(
        f"""INSERT INTO cards SELECT session, item, post, site, practice, CAST({old["label"]} AS TEXT),
        from_update, approved, {old["reason"]} FROM old_cards"""
    )
    op.execute("DROP TABLE old_cards")
    op.create_index("ix_cards_post", "cards", ["post"])
