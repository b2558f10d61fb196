"""A reminder about a deadline, and the way to opt out of its ping."""

from collections.abc import Iterable

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import whisper
from bot.core.transactions import changing
from storage.documents.log import note_unlogged
from storage.engine.database import Session
from storage.user_data.preferences import set_turn_pings, wants_turn_pings


async def to_ping(session: Session, guild_id: int, user_ids: Iterable[int]) -> list[int]:
    return [it for it in sorted(user_ids) if await wants_turn_pings(session, guild_id, it)]


def reminder(text: str, pings: list[int]) -> Reply:
    rows = [[button("Stop pinging me", _stop_pings.id())]] if pings else []
    return Reply(f"⏰ {text}", rows=rows, pings=pings)


@action("fight.stop_pings")
async def _stop_pings(interaction: Interaction) -> None:
    async with changing(interaction) as (session, viewer):
        await set_turn_pings(session, viewer.game.guild_id, viewer.user_id, False)
        note_unlogged(session, "a change to your pings")
    await whisper(
        interaction,
        "I will not ping you in this server, though deadlines still apply. "
        "`/game pings on:True` turns pings back on.",
    )
