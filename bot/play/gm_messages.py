"""Reaching the GM with no interaction to answer, and the table from the GM's own channel."""

from contextlib import suppress
from dataclasses import replace

from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, post, post_direct
from bot.core.messages import Reply
from bot.core.text import MESSAGE_LIMIT, subtext, width
from bot.core.transactions import here, home_channel_id
from bot.play.channel_readers import Channel, any_can_read, is_open_to_all, other_readers
from storage.engine.database import Session
from storage.games import approved_readers, links_of
from storage.viewer import Game


async def tell_gms(bot: Bot, game: Game, reply: Reply, *, nonce: str = "") -> bool:
    """Send a secret to the GM's linked channel, or else to each GM. False if nobody got it."""
    async with bot.database.read() as session:
        approved = {
            id: await approved_readers(session, game, id)
            for id in await _gm_channel_ids(session, game)
        }
    note = ""
    for channel in map(bot.get_channel, approved):
        if not isinstance(channel, Channel):
            continue
        # Its readers and the game's GMs may both have changed since it was linked.
        if obstacle := await _obstacle(channel, game, approved[channel.id]):
            note = subtext(f"Not posted in {channel.mention}: {obstacle}")
            continue
        with suppress(Unreachable):
            await post(bot, channel.id, reply, nonce=nonce)
            return True
    if note and width(text := f"{reply.text}\n{note}") <= MESSAGE_LIMIT:
        reply = replace(reply, text=text)
    told = [await post_direct(bot, gm_id, reply, nonce=nonce) for gm_id in game.gm_ids]
    return any(told)


async def table_channel_id(session: Session, interaction: Interaction, game: Game) -> int:
    """Where the user acted if players can be there, and otherwise the game's own channel."""
    in_private = interaction.guild_id is None or (
        (home := home_channel_id(interaction)) != game.id
        and home in await _gm_channel_ids(session, game)
    )
    return game.id if in_private else here(interaction)


async def _gm_channel_ids(session: Session, game: Game) -> list[int]:
    return [link.channel_id for link in await links_of(session, game.id) if link.gm_only]


async def _obstacle(channel: Channel, game: Game, approved: set[str]) -> str:
    if is_open_to_all(channel):
        return "everyone can read it."
    if other_readers(channel, game.gm_ids).keys() - approved:
        return "others can read it. See who with `/game link` and `gm_only: True`."
    return "" if await any_can_read(channel, game.gm_ids) else "no GM can read it."
