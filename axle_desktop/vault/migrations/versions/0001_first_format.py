"""The first format."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    for statement in Path(__file__).with_suffix(".sql").read_text(encoding="utf-8").split(";"):
        op.execute(statement)
    for table, column in (("sessions", "session"), ("cards", "post"), ("ledgers", "session")):
        op.create_index(f"ix_{table}_{column}", table, [column])
