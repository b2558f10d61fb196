"""`/cooker`: the Probability Cooker."""

from bot.cogs.cooker.cog import CookerCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[CookerCommands],
    topic=Topic(
        "The Probability Cooker",
        "♨️",
        "Swap an item for its counterpart from a parallel universe",
        "Put anything that fits (1 ft × 6 in × 1 ft) into `/cooker cook`, and see what comes out: "
        "the same thing in gold, its Wild West cousin, an oddity, or only ashes. A result can be "
        "cooked again. Once in 36 times the machine explodes, and then the GM must repair it.",
    ),
)
