"""`/fighter`: building MMA fighters, and looking after them between fights."""

from bot.cogs.fighter.cog import FighterCommands
from bot.cogs.fighter.fighter_edit import FighterEdit
from bot.cogs.fighter.healing import rest_everyone
from bot.cogs.fighter.sheets import SHEETS
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "SHEETS", "FighterEdit", "rest_everyone"]

FEATURE = Feature(
    cogs=[FighterCommands],
    topic=Topic(
        "Fighters",
        "🥋",
        "Build, arm, train and heal martial-arts fighters",
        "`/fighter create` opens a ready-made fighter: adjust it with the buttons, or just press "
        "**Save**. A build is yours in the whole server. Wounds, gear and training belong to the "
        "game in which they happened.",
    ),
)
