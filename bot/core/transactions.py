"""A request's transaction: who is asking, and in which game. `bot.play.editing` builds on it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.core.base import Interaction
from bot.core.clock import now
from bot.core.error_handler import CHANGED_GAME
from bot.core.unlogged import remember_unlogged
from rules.refusal import Refusal
from storage.documents.log import UNLOGGED, Origin, set_author
from storage.engine.database import Session
from storage.games import create_game, find_game
from storage.viewer import Game, Viewer


@asynccontextmanager
async def reading(
    interaction: Interaction, game_id: int | None = None
) -> AsyncIterator[tuple[Session, Viewer]]:
    """`game_id` is for a control that sits outside its game, as in a direct message."""
    async with interaction.client.database.read() as session:
        channel_id = game_id or home_channel_id(interaction)
        game = await find_game(session, channel_id)
        game = game or Game(channel_id, _guild_of_new_game(interaction, game_id), (), {})
        yield session, Viewer(interaction.user.id, game)


@asynccontextmanager
async def changing(
    interaction: Interaction, game_id: int | None = None
) -> AsyncIterator[tuple[Session, Viewer]]:
    """Commits when the block ends, and changes nothing if it raises. Answer after the block."""
    bot, guild_id = interaction.client, interaction.guild_id
    if guild_id is None:  # A press in a direct message takes its turn with its game's server.
        async with reading(interaction, game_id) as (_, viewer):
            guild_id = viewer.game.guild_id
    await bot.storage_limit.measure_if_due(guild_id)
    async with (
        bot.database.write(guild_id) as session,
        bot.storage_limit.counting(session, guild_id),
    ):
        channel_id = game_id or home_channel_id(interaction)
        game = await find_game(session, channel_id)
        if game is None:
            game = await create_game(session, channel_id, _guild_of_new_game(interaction, game_id))
        origin = Origin(interaction.channel_id, interaction.id)
        viewer = Viewer(interaction.user.id, game)
        set_author(session, viewer.user_id, now(), origin, as_gm=viewer.is_gm)
        yield session, viewer
    interaction.extras[CHANGED_GAME] = game
    if unlogged := session.info.get(UNLOGGED):
        remember_unlogged(interaction, guild_id, game.id, unlogged)


def home_channel_id(interaction: Interaction) -> int:
    """A thread belongs to its channel's game, but a forum post is a game of its own."""
    channel = interaction.channel
    if isinstance(channel, discord.Thread) and not isinstance(channel.parent, discord.ForumChannel):
        return channel.parent_id
    return here(interaction)


def here(interaction: Interaction) -> int:
    """The id of the channel or thread in which the user acted."""
    if interaction.channel_id is None:
        raise Refusal("Use that in a channel.")
    return interaction.channel_id


def _guild_of_new_game(interaction: Interaction, game_id: int | None) -> int:
    if game_id is not None:
        raise Refusal("That game has been deleted.")
    if interaction.guild_id is None:
        raise Refusal("Games live in a server's channels. Use that command in one.")
    return interaction.guild_id
