"""The screen in a channel with no GM, which can be claimed or made part of another game."""

import discord

from bot.cogs.screen import buttons
from bot.core import colours
from bot.core.base import Interaction
from bot.core.controls import ROW_LENGTH, button
from bot.core.messages import Reply
from bot.core.replies import embed_of
from bot.core.transactions import home_channel_id
from storage.engine.database import Session
from storage.games import games_run_by
from storage.viewer import Viewer

_WELCOME = (
    "This game has no GM yet. Claim it, and this screen will lead you through setting it up. "
    "Only GMs can see the screen."
)
_LINK_OR_CLAIM = (
    "This channel is not part of a game that you run. To prepare or talk here for one of them, "
    "link it. Claim it only to start a separate game."
)


async def welcome(interaction: Interaction, session: Session, viewer: Viewer) -> Reply:
    """Offer to link the channel to one of the viewer's other games, if any, and to claim it."""
    links = []
    if home_channel_id(interaction) == viewer.game.id and linkable_channel(interaction):
        for game_id in await games_run_by(session, viewer.game.guild_id, viewer.user_id):
            home = interaction.client.get_channel(game_id)
            if isinstance(home, discord.abc.GuildChannel | discord.Thread):
                links.append(
                    button(f"Link to #{home.name}", buttons.LINK_HERE.id(game_id), "primary")
                )
    claim = button("Claim the game", buttons.CLAIM.id(), "secondary" if links else "primary")
    embed = embed_of("🎬 GM's screen", _LINK_OR_CLAIM if links else _WELCOME, colours.SECRET)
    return Reply(embeds=[embed], rows=[links[:ROW_LENGTH], [claim]])


def linkable_channel(interaction: Interaction) -> discord.TextChannel | discord.VoiceChannel | None:
    channel = interaction.client.get_channel(home_channel_id(interaction))
    return channel if isinstance(channel, discord.TextChannel | discord.VoiceChannel) else None
