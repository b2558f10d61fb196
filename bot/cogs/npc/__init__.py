"""`/npc`: the GM's saved creatures."""

from bot.cogs import initiative
from bot.cogs.npc.cog import NpcCommands
from bot.core.base import Feature

FEATURE = Feature(cogs=[NpcCommands], topic=initiative.FEATURE.topic)
