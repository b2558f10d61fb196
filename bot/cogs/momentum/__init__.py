"""`/momentum`: pools of dice on their own, for a table that plays another game."""

from bot.cogs.momentum.cog import MomentumCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[MomentumCommands],
    topic=Topic(
        "Momentum pools",
        "🔥",
        "Save up d6s for a finishing move, in any game",
        "`/momentum gain` banks dice and `/momentum unleash` rolls them all at once. "
        "What is left is lost when the scene ends. Clashes keep pools of their own.",
    ),
)
