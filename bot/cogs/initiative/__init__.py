"""`/initiative` and `/npc`: the turn tracker, and the GM's saved creatures."""

from bot.cogs.initiative.board import SHOW_ALARM, on_show_alarm, resume, show_later
from bot.cogs.initiative.cog import InitiativeCommands
from bot.cogs.initiative.joining import HIDE_NPC_HP
from bot.cogs.npc.cog import NpcCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[InitiativeCommands, NpcCommands],
    topic=Topic(
        "Initiative and NPCs",
        "⏱️",
        "Turn order, hit points, conditions and saved creatures",
        "`/initiative start` posts a tracker. Players press **Join**, the GM adds foes with "
        "`/initiative add name: 6 Goon`, and **Next** passes the turn. **Details** opens a "
        "private panel, where the GM also sees hidden combatants.",
    ),
    settings=[HIDE_NPC_HP],
    alarms={SHOW_ALARM: on_show_alarm},
    resume=resume,
    show_later=show_later,
)
