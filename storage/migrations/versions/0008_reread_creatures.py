"""Give imported creatures the routines, follow-ups and traits that their notes describe"""

import sqlalchemy as sa
from alembic import op

from storage.migrations import creatures

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    connection = op.get_bind()
    query = sa.text("SELECT DISTINCT game_id FROM progress WHERE kind = 'character'")
    for game_id in connection.scalars(query).all():
        creatures.convert_game(connection, game_id)
