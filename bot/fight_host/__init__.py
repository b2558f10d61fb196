"""Hosts a fight of any system: lobby, thread, turns, undo, export and recovery.

A system plugs in through a `Discipline`, and gives its command group `FightCommands`.
"""

from bot.core.base import Feature
from bot.fight_host import settings
from bot.fight_host.club import outcomes, tournaments
from bot.fight_host.lobby import challenges, open_fights
from bot.fight_host.play import idle, more_panel, posting, rulings, turns
from bot.fight_host.views import coach, exports, spectators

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
        posting.CARRY_ON_ALARM: posting.on_carry_on_alarm,
        posting.IDLE_ALARM: idle.on_alarm,
        outcomes.BRACKET_ALARM: tournaments.on_bracket_alarm,
    },
    resume=posting.resume,
    show_later=posting.show_later,
)
