"""Keep maneuvers with every other action's result"""

import sqlalchemy as sa
from alembic import op

from storage.migrations import maneuvers

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    connection = op.get_bind()
    query = sa.text("SELECT DISTINCT game_id FROM piece WHERE kind = 'maneuver'")
    for game_id in connection.scalars(query).all():
        maneuvers.convert_game(connection, game_id)
