"""Add the log, move undo history into it, and join the two kinds of momentum"""

import sqlalchemy as sa
from alembic import op

from storage.migrations import from_0001

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "log_entry",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("audience", sa.String(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_log_entry_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_log_entry")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("log_entry", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_log_entry_game_id_id"), ["game_id", "id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_log_entry_user_id"), ["user_id"], unique=False)

    op.create_table(
        "progress_history",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("entry_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("character_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["character_id"],
            ["character.id"],
            name=op.f("fk_progress_history_character_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["entry_id"],
            ["log_entry.id"],
            name=op.f("fk_progress_history_entry_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_progress_history_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_progress_history")),
    )
    with op.batch_alter_table("progress_history", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_progress_history_character_id"), ["character_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_progress_history_entry_id"), ["entry_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_progress_history_game_id_kind_entry_id"),
            ["game_id", "kind", "entry_id"],
            unique=False,
        )

    with op.batch_alter_table("piece_history", schema=None) as batch_op:
        batch_op.add_column(sa.Column("entry_id", sa.BigInteger(), nullable=True))
        batch_op.create_index(batch_op.f("ix_piece_history_entry_id"), ["entry_id"], unique=False)
        batch_op.create_foreign_key(
            batch_op.f("fk_piece_history_entry_id"),
            "log_entry",
            ["entry_id"],
            ["id"],
            ondelete="CASCADE",
        )

    connection = op.get_bind()
    from_0001.move_journals(connection, sa.true(), keep_ids=True)
    _number_entries_after_pieces(connection)
    for game_id in connection.scalars(sa.text("SELECT DISTINCT game_id FROM piece")).all():
        from_0001.fill_outbox(connection, game_id)
        from_0001.convert_game(connection, game_id)


def _number_entries_after_pieces(connection: sa.Connection) -> None:
    """An old Undo button may hold the id of any piece, even a deleted one."""
    if connection.dialect.name == "postgresql":
        op.execute("SELECT setval('log_entry_id_seq', last_value, is_called) FROM piece_id_seq")
    else:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'log_entry'")
        op.execute(
            "INSERT INTO sqlite_sequence "
            "SELECT 'log_entry', seq FROM sqlite_sequence WHERE name = 'piece'"
        )
