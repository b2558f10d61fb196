"""The outbox: whatever has been committed, but has still to be posted.

A commit sets `unshown` on a piece or a fight, and posting it clears that. Anything that a crash
or a fault leaves unshown is given an alarm, whose handler posts it and is retried if it fails.
"""

from typing import TypeVar

from sqlmodel import col, select, update

from storage.alarms import Alarm, set_alarm
from storage.documents.pieces import PIECE_STORES, Piece, PieceRow, PieceStore
from storage.engine.database import Session
from storage.engine.shards import ALL_SHARDS, Shards
from storage.features.fights import CARRY_ON_ALARM, unshown_fights
from storage.games import GameRow
from storage.viewer import Game

T = TypeVar("T")


async def pending_alarms(
    session: Session, due_at: float, shards: Shards = ALL_SHARDS, game_id: int | None = None
) -> list[Alarm]:
    """The alarms that would post all that is unshown, in these shards or in one game."""
    query = select(PieceRow.kind, PieceRow.id, GameRow.guild_id).join(GameRow)
    query = query.where(col(PieceRow.unshown).is_(True), shards.where(GameRow.guild_id))
    pieces = await session.exec(query.where(GameRow.id == game_id) if game_id else query)
    found = [(PIECE_STORES[kind].outbox_alarm, id, guild_id) for kind, id, guild_id in pieces]
    found += [(CARRY_ON_ALARM, *it) for it in await unshown_fights(session, shards, game_id)]
    return [Alarm(kind, id, guild_id, due_at) for kind, id, guild_id in sorted(found) if kind]


async def show_at(
    session: Session, game: Game, store: PieceStore[T], piece: Piece[T], due_at: float
) -> None:
    """For a piece that the request which changed it does not post itself."""
    await session.exec(update(PieceRow).filter_by(id=piece.id).values(unshown=True))
    await set_alarm(session, Alarm(store.outbox_alarm, piece.id, game.guild_id, due_at))
