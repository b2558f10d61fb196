"""What differs in the bot that is killed: shorter waits, and a planted bug if one is asked for."""

from dataclasses import replace

from bot.cogs.encounter import timers as timer_edits
from bot.cogs.initiative import operations
from bot.fight_host import settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.play import posting
from bot.play import outbox
from rules.encounters import timers

MINUTE_SECONDS = 2


def _accept_old_buttons():
    HostedFight.require_current = operations.require_turn = lambda *_: None


def _forget_what_is_unshown():
    async def none(*_, **__):
        return []

    outbox.pending_alarms = none


def _fire_timers_twice():
    timer_edits.fire_due = lambda *arguments: 2 * timers.fire_due(*arguments)


FLAWS = {
    "old-buttons": _accept_old_buttons,
    "no-resume": _forget_what_is_unshown,
    "double-timers": _fire_timers_twice,
}
"""Bugs to plant, to see that the audit finds them."""


def alter_bot(flaw):
    """With minutes this short, kills often land on timers.

    Odds are off, since solving them afresh would take up most of each short life.
    """
    settings.ODDS = replace(settings.ODDS, default=False)
    timers._MINUTE = posting.EXHIBITION_PACE_SECONDS = MINUTE_SECONDS
    if flaw:
        FLAWS[flaw]()
