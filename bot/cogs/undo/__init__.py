"""`/undo`: taking back the game's last change, whichever tool made it."""

from bot.cogs.undo.announcements import mark_whole, unmark_whole
from bot.cogs.undo.cog import UndoCommand, undo_change
from bot.cogs.undo.redoing import follow_up
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "mark_whole", "undo_change", "unmark_whole"]

FEATURE = Feature(
    cogs=[UndoCommand],
    after_answer=follow_up,
    topic=Topic(
        "An evening's play",
        "🎬",
        "The GM's screen, game time, undo and the recap",
        "The GM opens `/screen`, which leads through setting up and then passes time, springs "
        "encounters, starts fights and rests the party. `/undo` takes back a slip, and `/recap` "
        "tells anyone what happened last time.",
    ),
)
