"""`/supply`: dice for what runs out."""

from bot.cogs import encounter
from bot.cogs.supply.cog import SupplyCommands, add_supply, post_burnt, supply_line
from bot.core.base import Feature
from bot.play.outbox import delivery
from storage.features.supplies import SUPPLIES

__all__ = ["FEATURE", "add_supply", "supply_line"]

FEATURE = Feature(
    cogs=[SupplyCommands],
    topic=encounter.FEATURE.topic,
    alarms=delivery(SUPPLIES, post_burnt, "`/supply list` in that game shows it."),
)
