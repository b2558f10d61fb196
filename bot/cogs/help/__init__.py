"""`/help`: a short way in, and a page for each feature."""

from bot.cogs.help.cog import HelpCommand
from bot.core.base import Feature

FEATURE = Feature(cogs=[HelpCommand])
