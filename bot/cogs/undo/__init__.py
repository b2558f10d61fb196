"""`/undo`: taking back the game's last change, whichever tool made it."""

from bot.cogs.undo.cog import UndoCommand, undo_latest
from bot.core.base import Feature

__all__ = ["FEATURE", "undo_latest"]

FEATURE = Feature(cogs=[UndoCommand])
