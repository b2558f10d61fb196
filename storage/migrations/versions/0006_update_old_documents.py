"""Drop the fields that only release 0.1.0 used, rename its sides and time its tournaments"""

import sqlalchemy as sa
from alembic import op

from storage.migrations import from_0005

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    connection = op.get_bind()
    for game_id in connection.scalars(sa.text("SELECT id FROM game")).all():
        from_0005.convert_game(connection, game_id)
    from_0005.convert_sheets(connection)
    from_0005.convert_moves(connection)
