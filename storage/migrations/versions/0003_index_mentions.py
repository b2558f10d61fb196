"""Index the users in documents; add characters' uids, approved readers and the log's origins"""

from uuid import NAMESPACE_OID, uuid5

import sqlalchemy as sa
from alembic import op

from storage.documents.mentions import index_game

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "link_reader",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("reader", sa.String(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_link_reader_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "reader", "user_id", name=op.f("pk_link_reader")),
    )
    with op.batch_alter_table("link_reader", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_link_reader_game_id"), ["game_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_link_reader_user_id"), ["user_id"], unique=False)

    op.create_table(
        "log_mention",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("subject_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["subject_id"], ["game.id"], name=op.f("fk_log_mention_subject_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "subject_id", name=op.f("pk_log_mention")),
    )
    with op.batch_alter_table("log_mention", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_log_mention_subject_id"), ["subject_id"], unique=False)

    op.create_table(
        "fight_mention",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("subject_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["subject_id"],
            ["fight.id"],
            name=op.f("fk_fight_mention_subject_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("user_id", "subject_id", name=op.f("pk_fight_mention")),
    )
    with op.batch_alter_table("fight_mention", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_fight_mention_subject_id"), ["subject_id"], unique=False
        )

    op.create_table(
        "piece_mention",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("subject_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["subject_id"],
            ["piece.id"],
            name=op.f("fk_piece_mention_subject_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("user_id", "subject_id", name=op.f("pk_piece_mention")),
    )
    with op.batch_alter_table("piece_mention", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_piece_mention_subject_id"), ["subject_id"], unique=False
        )

    with op.batch_alter_table("character", schema=None) as batch_op:
        batch_op.add_column(sa.Column("uid", sa.String(), server_default="", nullable=False))

    with op.batch_alter_table("log_entry", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("notable", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
        for name in ("channel_id", "source_id"):
            batch_op.add_column(sa.Column(name, sa.BigInteger(), nullable=True))
        batch_op.create_index(
            batch_op.f("ix_log_entry_game_id_notable_id"), ["game_id", "notable", "id"]
        )

    connection = op.get_bind()
    rows = connection.execute(sa.text('SELECT id, guild_id, name FROM "character"'))
    if uids := [{"id": it.id, "uid": uuid5(NAMESPACE_OID, repr(tuple(it))).hex} for it in rows]:
        connection.execute(sa.text('UPDATE "character" SET uid = :uid WHERE id = :id'), uids)
    for game_id in connection.scalars(sa.text("SELECT id FROM game")).all():
        index_game(connection, game_id)
