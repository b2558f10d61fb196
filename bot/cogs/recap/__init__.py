"""`/recap`: what happened last time, from the game's log."""

from bot.cogs import undo
from bot.cogs.recap.cog import RecapCommand, recap
from bot.core.base import Feature

__all__ = ["FEATURE", "recap"]

FEATURE = Feature(cogs=[RecapCommand], topic=undo.FEATURE.topic)
