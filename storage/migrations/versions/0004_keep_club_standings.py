"""Keep the club's standings, seasons and history"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ADD_UP_RESULTS = """
    INSERT INTO club_member (
        guild_id, system, user_id, points, wins, draws, losses,
        holds_title, picks, correct_picks, pick_points
    )
    SELECT
        guild_id, system, user_id, sum(change),
        sum(CASE WHEN score = 1 THEN 1 ELSE 0 END),
        sum(CASE WHEN score > 0 AND score < 1 THEN 1 ELSE 0 END),
        sum(CASE WHEN score = 0 THEN 1 ELSE 0 END),
        false, 0, 0, 0
    FROM club_result GROUP BY guild_id, system, user_id
"""
_DATE_AND_PAIR_RESULTS = """
    UPDATE club_result SET
        season = 1,
        ended_at = (SELECT active_at FROM fight WHERE fight.id = club_result.fight_id),
        opponent_id = (
            SELECT max(rival.id)
            FROM club_result AS other JOIN club_member AS rival USING (guild_id, system, user_id)
            WHERE other.fight_id = club_result.fight_id AND other.id != club_result.id
        )
"""
_UNRECORDED_FIGHTS = sa.text("""
    SELECT fight.id, guild_id, system, active_at, fight.data
    FROM fight JOIN game ON game.id = fight.game_id
    WHERE status = 'over' AND system IN ('mma', 'clash')
        AND NOT EXISTS (SELECT 1 FROM club_result WHERE fight_id = fight.id)
""").columns(data=sa.JSON)
_ENROL = sa.text("""
    INSERT INTO club_member (
        guild_id, system, user_id, points, wins, draws, losses,
        holds_title, picks, correct_picks, pick_points
    )
    VALUES (:guild_id, :system, :user_id, 0, 0, 0, 0, false, 0, 0, 0) ON CONFLICT DO NOTHING
""")
_MEMBER_ID = sa.text(
    "SELECT id FROM club_member WHERE (guild_id, system, user_id) = (:guild_id, :system, :user_id)"
)
_ADD_RESULT = sa.text("""
    INSERT INTO club_result (
        guild_id, system, user_id, fight_id, score, change, opponent_id, ended_at
    )
    VALUES (:guild_id, :system, :user_id, :fight_id, :score, 0, :opponent_id, :ended_at)
""")


def upgrade() -> None:
    op.create_table(
        "club_member",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("system", sa.String(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("points", sa.Float(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("draws", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.Column("holds_title", sa.Boolean(), nullable=False),
        sa.Column("picks", sa.Integer(), nullable=False),
        sa.Column("correct_picks", sa.Integer(), nullable=False),
        sa.Column("pick_points", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_club_member")),
        sa.UniqueConstraint(
            "guild_id", "system", "user_id", name=op.f("uq_club_member_guild_id_system_user_id")
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("club_member", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_club_member_guild_id_system_holds_title"),
            ["guild_id", "system", "holds_title"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_club_member_guild_id_system_points"),
            ["guild_id", "system", "points"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_club_member_user_id"), ["user_id"], unique=False)

    op.create_table(
        "club_season",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("system", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("closed_at", sa.Float(), nullable=False),
        sa.Column("winner_id", sa.BigInteger(), nullable=True),
        sa.Column("rating", sa.Float(), nullable=False),
        sa.Column("best_picker_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["best_picker_id"],
            ["club_member.id"],
            name=op.f("fk_club_season_best_picker_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["winner_id"],
            ["club_member.id"],
            name=op.f("fk_club_season_winner_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_club_season")),
        sa.UniqueConstraint(
            "guild_id", "system", "number", name=op.f("uq_club_season_guild_id_system_number")
        ),
    )
    with op.batch_alter_table("club_season", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_club_season_best_picker_id"), ["best_picker_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_club_season_winner_id"), ["winner_id"], unique=False)

    with op.batch_alter_table("club_result", schema=None) as batch_op:
        batch_op.add_column(sa.Column("opponent_id", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("ended_at", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("season", sa.Integer(), nullable=True))
        batch_op.add_column(
            sa.Column("title_change", sa.Integer(), server_default="0", nullable=False)
        )
        batch_op.drop_index(batch_op.f("ix_club_result_guild_id_system_user_id"))
        batch_op.create_index(
            batch_op.f("ix_club_result_guild_id_system_user_id_id"),
            ["guild_id", "system", "user_id", "id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_club_result_opponent_id"), ["opponent_id"], unique=False
        )
        batch_op.create_foreign_key(
            batch_op.f("fk_club_result_opponent_id"),
            "club_member",
            ["opponent_id"],
            ["id"],
            ondelete="SET NULL",
        )

    with op.batch_alter_table("fight", schema=None) as batch_op:
        batch_op.add_column(
            sa.Column("result_message_id", sa.BigInteger(), autoincrement=False, nullable=True)
        )

    with op.batch_alter_table("prediction", schema=None) as batch_op:
        batch_op.add_column(sa.Column("season", sa.Integer(), nullable=True))
        batch_op.add_column(sa.Column("correct", sa.Boolean(), nullable=True))

    op.execute(_ADD_UP_RESULTS)
    op.execute(_DATE_AND_PAIR_RESULTS)
    _add_unrated_results(op.get_bind())


def _add_unrated_results(connection: sa.Connection) -> None:
    """Release 0.1.0 kept a result only for a rated bout, and history lists every fight."""
    for fight in connection.execute(_UNRECORDED_FIGHTS).all():
        card = fight.data["data"]
        if card["called_off"]:
            continue
        club = {"guild_id": fight.guild_id, "system": fight.system}
        sides = {it["user_id"]: it["side"] for it in card["seats"] if not it["imported"]}
        sides.pop(None, None)
        members = {}
        for user_id in sides:
            connection.execute(_ENROL, club | {"user_id": user_id})
            members[user_id] = connection.scalar(_MEMBER_ID, club | {"user_id": user_id})
        winner = _winner(fight.system, card["state"])
        for user_id, side in sides.items():
            rivals = [it for other, it in members.items() if other != user_id]
            result = {
                "user_id": user_id,
                "fight_id": fight.id,
                "score": 0.5 if winner is None else float(side == winner),
                "opponent_id": rivals[0]
                if card["mode"] == "challenge" and len(rivals) == 1
                else None,
                "ended_at": fight.active_at,
            }
            connection.execute(_ADD_RESULT, club | result)


def _winner(system: str, state: dict[str, Any]) -> str | None:
    if system == "mma":
        winner: str | None = state["winner"]
        return winner
    standing = (
        it for it in state["fighters"] if it.get("damage", 0) < 5 and not it.get("conceded")
    )
    return next((it["side"] for it in standing), None)
