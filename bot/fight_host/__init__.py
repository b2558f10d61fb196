"""Hosts a fight of any system: lobby, thread, turns, undo, export and recovery.

A system plugs in through a `FightType`, and gives its command group `FightCommands`.
"""

from bot.core.base import Feature
from bot.fight_host import settings
from bot.fight_host.club import deadlines, tournaments
from bot.fight_host.lobby import challenges, open_fights
from bot.fight_host.play import idle, more_panel, posting, rulings, turns
from bot.fight_host.views import coach, exports, spectators
from bot.play.outbox import delivery
from storage.features.club import DEADLINE_ALARM, TOURNAMENTS
from storage.features.fights import CARRY_ON_ALARM

# Importing these binds the handlers of the controls in `buttons`.
__all__ = [
    "FEATURE",
    "challenges",
    "coach",
    "exports",
    "more_panel",
    "open_fights",
    "rulings",
    "spectators",
    "turns",
]

FEATURE = Feature(
    cogs=[],
    settings=settings.ALL,
    alarms={
        CARRY_ON_ALARM: posting.on_carry_on_alarm,
        posting.IDLE_ALARM: idle.on_alarm,
        DEADLINE_ALARM: deadlines.on_alarm,
        **delivery(TOURNAMENTS, tournaments.post_bracket, "The tournament command shows it."),
    },
)
