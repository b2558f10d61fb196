"""`/tactics`: counter-tactics for the GM's side, and percentile attacks that follow them."""

from bot.cogs.tactics.cog import SidePlanEdit, TacticsCommands
from bot.cogs.tactics.panel import chance_text
from bot.cogs.tactics.reminders import count_round, remind
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "SidePlanEdit", "chance_text"]

FEATURE = Feature(
    cogs=[TacticsCommands],
    topic=Topic(
        "NPC tactics",
        "♟️",
        "Answers to whatever the party is doing",
        "`/tactics plan` asks the GM what the party is doing and what the NPCs have, and privately "
        "offers tactics that fit. The chosen one changes their attacks and their autopilot.",
    ),
    on_round=count_round,
    after_answer=remind,
)
