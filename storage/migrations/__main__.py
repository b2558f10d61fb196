"""Drafts a migration from the difference between the released tables and the models."""

import sys
from typing import Any, Literal

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine
from sqlmodel import AutoString

from storage.engine.migrate import migrate
from storage.engine.revisions import alembic_config


def _plain_string(kind: str, item: object, _context: Any) -> str | Literal[False]:
    """Keeps the scripts free of SQLModel's own types, which later versions may rename."""
    return "sa.String()" if kind == "type" and isinstance(item, AutoString) else False


def draft(message: str) -> None:
    with create_engine("sqlite://").connect() as connection:
        migrate(connection)
        config = alembic_config(connection)
        config.attributes["render_item"] = _plain_string
        number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
        command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    draft(sys.argv[1])
