"""Noting a roll that no log keeps, so that `/undo` asks before it skips one."""

from bot.core.base import Interaction
from bot.core.transactions import home_channel_id
from bot.core.unlogged import remember_unlogged
from storage.documents.log import Unlogged


def note_unlogged_roll(interaction: Interaction) -> None:
    if interaction.guild_id and interaction.channel_id:
        channel_id = home_channel_id(interaction)
        remember_unlogged(interaction, interaction.guild_id, channel_id, Unlogged("a roll"))
