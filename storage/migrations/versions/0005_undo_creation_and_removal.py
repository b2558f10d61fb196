"""Let the log undo a piece's creation, removal, name and audience, and a character's deletion"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("piece", "character"):
        op.add_column(
            table, sa.Column("removed", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    op.add_column(
        "piece_history", sa.Column("event", sa.String(), server_default="changed", nullable=False)
    )
    for name in ("name_before", "audience_before"):
        op.add_column("piece_history", sa.Column(name, sa.String(), nullable=True))
