"""`/supply`: dice for what runs out."""

from bot.cogs import encounter
from bot.cogs.supply.cog import SupplyCommands
from bot.core.base import Feature

FEATURE = Feature(cogs=[SupplyCommands], topic=encounter.FEATURE.topic)
