"""Bringing a vault's tables up to today's format. Revision N leaves the file at format N."""

from pathlib import Path

from axle_desktop.vault.database import Database

FORMAT = 2
SCRIPTS = Path(__file__).parent


def upgrade(database: Database, to: int = FORMAT) -> None:
    """One transaction, so a crash leaves the file whole in its old format."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    with database.transaction() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, f"{to:04}")
        connection.exec_driver_sql(f"PRAGMA user_version = {to}")
