"""`/game`: a channel's GMs, house rules and linked channels, and moving or deleting its game."""

from bot.cogs.game.cog import GameCommands
from bot.cogs.game.gms import change_gms
from bot.cogs.game.links import link_and_ask
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "change_gms", "link_and_ask"]

FEATURE = Feature(
    cogs=[GameCommands],
    topic=Topic(
        "Your game",
        "⚙️",
        "The GM, house rules, linked channels, and moving a game",
        "Each channel is one game, with its threads; a forum post is a game of its own. "
        "Rolls and bouts need no GM. To run NPCs and keep secrets, claim the game with `/game gm`.",
    ),
)
