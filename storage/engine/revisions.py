"""The Alembic migrations that ship in the package, and which of them a database has had.

Alembic takes 13 MB, so it is imported only to migrate. A script's name begins with its revision.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from rules.refusal import Refusal

if TYPE_CHECKING:
    from alembic.config import Config

SCRIPTS = str(Path(__file__).parents[1] / "migrations")


def alembic_config(connection: Connection | None = None) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS.replace("%", "%%"))
    return config


def latest_revision() -> str | None:
    return max(_known_revisions(), default=None)


def revision_of(connection: Connection) -> str | None:
    """None for a database without Ringside's tables. One from a newer release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version")
    revision: str | None = stored.scalar()
    if revision and revision not in _known_revisions():
        raise Refusal(
            f"The database is from a newer Ringside (its revision is {revision}, and this release "
            f"knows up to {latest_revision()}), so it was left as it is. Update Ringside, or "
            "restore the backup that was made before the upgrade."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), revision)


def _known_revisions() -> list[str]:
    return [path.name.partition("_")[0] for path in Path(SCRIPTS, "versions").glob("[0-9]*.py")]
