"""Posts what a crash or a fault left committed but unshown. `storage.outbox` finds it."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.core.base import AlarmHandler, Bot, Feature
from bot.core.channels import Unreachable
from bot.core.clock import now
from bot.core.messages import Reply
from bot.core.text import plain
from bot.play.gm_messages import tell_gms
from storage.alarms import Alarm, set_alarm
from storage.documents.pieces import Piece, PieceStore
from storage.engine.database import Session
from storage.games import find_game
from storage.outbox import pending_alarms
from storage.viewer import Game

T = TypeVar("T")


def delivery(
    store: PieceStore[T], show: Callable[[Bot, Game, Piece[T]], Awaitable[None]], advice: str
) -> dict[str, AlarmHandler]:
    """For a feature's `alarms`. `show` posts a piece and calls `mark_shown`.

    If its channel cannot be reached, the GM is told so, with `advice` on how to see it.
    """

    async def on_alarm(bot: Bot, alarm: Alarm) -> None:
        async with bot.database.read() as session:
            piece = next(iter(await store.unshown(session, id=alarm.subject_id)), None)
            game = await find_game(session, piece.game_id) if piece else None
        if piece is None or game is None:
            return
        try:
            await show(bot, game, piece)
        except Unreachable as obstacle:
            async with bot.database.write(game.guild_id) as session:
                await store.mark_shown(session, piece, piece.channel_id, piece.message_id)
            news = f"A change to your game in <#{game.id}> is saved, but I could not post it."
            await tell_gms(bot, game, Reply(f"{news} {plain(str(obstacle))} {advice}"))

    return {store.outbox_alarm: on_alarm}


async def _resume(bot: Bot) -> None:
    async with bot.database.read() as session:
        alarms = await pending_alarms(session, now(), bot.own_shards)
    for alarm in alarms:
        async with bot.database.write(alarm.guild_id) as session:
            await set_alarm(session, alarm)


async def _show_later(session: Session, game: Game, due_at: float) -> None:
    for alarm in await pending_alarms(session, due_at, game_id=game.id):
        await set_alarm(session, alarm)


FEATURE = Feature(cogs=[], resume=_resume, show_later=_show_later)
