"""`/momentum`: each character's pool of dice, in clashes or in any other game."""

from bot.cogs.momentum.cog import MomentumCommands
from bot.cogs.momentum.rendering import gauge
from bot.cogs.momentum.scene import end_scene
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "end_scene", "gauge"]

FEATURE = Feature(
    cogs=[MomentumCommands],
    topic=Topic(
        "Momentum pools",
        "🔥",
        "Save up d6s for a finishing move, in any game",
        "`/momentum gain` banks dice and `/momentum unleash` rolls them all at once. "
        "What is left is lost when the scene ends. Clashes use the same pools.",
    ),
)
