"""`/battle`: prepared battles, and the forecast of how a fight will go."""

from bot.cogs.battle.cards import list_battles
from bot.cogs.battle.cog import BattleCommands
from bot.cogs.battle.forecasting import ask_what_to_forecast, refine_if_due
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "ask_what_to_forecast", "list_battles"]

FEATURE = Feature(
    cogs=[BattleCommands],
    topic=Topic(
        "Battles",
        "🗺️",
        "Prepared battles with zones, and a forecast of who will win",
        "`/battle import` reads a battle's zones, groups and orders, and **Start** puts it on the "
        "tracker. **Forecast** plays it out many times in private, and says how many foes would "
        "make it easy, fair or deadly.",
    ),
    after_answer=refine_if_due,
)
