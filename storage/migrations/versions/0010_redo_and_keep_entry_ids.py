"""Keep what an undo took back, for Redo, and never give a log entry's id out twice"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_IDS_PASSED_OVER = 1_000_000


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        _stop_reusing_entry_ids()
    parents = {"entry_id": "log_entry", "piece_id": "piece", "character_id": "character"}
    op.create_table(
        "redo_step",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=name != "entry_id") for name in parents),
        sa.Column("data", sa.JSON(), nullable=False),
        *(
            sa.ForeignKeyConstraint(
                [name], [f"{table}.id"], name=op.f(f"fk_redo_step_{name}"), ondelete="CASCADE"
            )
            for name, table in parents.items()
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_redo_step")),
        sqlite_autoincrement=True,
    )
    for name in parents:
        op.create_index(op.f(f"ix_redo_step_{name}"), "redo_step", [name])


def _stop_reusing_entry_ids() -> None:
    """Revision 0003 rebuilt the table without its AUTOINCREMENT."""
    with op.batch_alter_table(
        "log_entry", recreate="always", table_kwargs={"sqlite_autoincrement": True}
    ):
        pass
    connection = op.get_bind()
    if connection.scalar(sa.text("SELECT count(*) FROM game")):
        # Nothing says how high the ids once went, and a posted button may hold any of them.
        highest = connection.scalar(sa.text("SELECT max(id) FROM log_entry")) or 0
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'log_entry'")
        op.execute(
            f"INSERT INTO sqlite_sequence VALUES ('log_entry', {highest + _IDS_PASSED_OVER})"
        )
