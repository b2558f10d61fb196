"""`/initiative`: the turn tracker."""

from bot.cogs.initiative.board import answer_in_private, post_apart, post_unshown, receipt
from bot.cogs.initiative.cog import InitiativeCommands
from bot.cogs.initiative.from_outside import run_down_conditions
from bot.cogs.initiative.joining import HIDE_NPC_HP, STAT_OPTIONS, add_combatants, stats_of
from bot.cogs.initiative.operations import end as end_tracker
from bot.cogs.initiative.operations import start as start_tracker
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.base import Feature, Topic
from bot.play.outbox import delivery
from storage.features.trackers import TRACKERS

__all__ = [
    "FEATURE",
    "STAT_OPTIONS",
    "TrackerEdit",
    "add_combatants",
    "answer_in_private",
    "end_tracker",
    "post_apart",
    "receipt",
    "run_down_conditions",
    "start_tracker",
    "stats_of",
]

FEATURE = Feature(
    cogs=[InitiativeCommands],
    topic=Topic(
        "Initiative and NPCs",
        "⏱️",
        "Turn order, hit points, conditions and saved creatures",
        "`/initiative start` posts a tracker. Players press **Join**, the GM adds foes with "
        "`/initiative add name: 6 Goon`, and **Next** passes the turn. **Details** opens a "
        "private panel, where the GM also sees hidden combatants.",
    ),
    settings=[HIDE_NPC_HP],
    alarms=delivery(TRACKERS, post_unshown, "`/initiative show` in that game posts it."),
)
