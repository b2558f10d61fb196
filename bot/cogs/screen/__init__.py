"""`/screen`: the GM's one private panel, which leads to every other tool."""

from bot.cogs import undo
from bot.cogs.screen import playing, setting_up  # noqa: F401  They handle its controls.
from bot.cogs.screen.cog import ScreenCommand
from bot.core.base import Feature

FEATURE = Feature(cogs=[ScreenCommand], topic=undo.FEATURE.topic)
