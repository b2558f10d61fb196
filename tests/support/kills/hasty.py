"""What differs in the bot that is killed: shorter waits, and a planted bug if one is asked for."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

from bot import app
from bot.cli import run
from bot.cogs.encounter import timers as timer_edits
from bot.cogs.initiative import asking, operations, tracker_edit
from bot.cogs.undo import cog as undoing
from bot.fight_host import pace, settings
from bot.fight_host.hosted import HostedFight
from bot.fight_host.play import idle, posting
from bot.play import outbox
from rules.encounters import timers
from storage.documents.log_reading import logged_change
from storage.documents.undo import Reversal
from storage.features.combat import StoredFight

MINUTE_SECONDS = 2
_SLOW_MOVE_SECONDS = 3
_READY_SECONDS = 0.5


def _swap(owner, name, new):
    """Fails if there is no such name any more, where an assignment would do nothing."""
    patch.object(owner, name, new).start()


def _accept_old_buttons():
    _swap(HostedFight, "require_current", lambda *_: None)
    _swap(operations, "require_turn", lambda *_: None)


def _forget_what_is_unshown():
    async def none(*_, **__):
        return []

    _swap(outbox, "pending_alarms", none)


def _fire_timers_twice():
    _swap(timer_edits, "fire_due", lambda *arguments: 2 * timers.fire_due(*arguments))


def _keep_harm_off_the_sheet():
    _swap(StoredFight, "_kept_sheets", lambda stored: dict(stored._sheets))


def _burn_twice():
    burn = timer_edits.burn_supplies

    async def twice(*arguments):
        for _ in range(2):
            await burn(*arguments)

    _swap(timer_edits, "burn_supplies", twice)


def _only_claim_to_undo():
    async def nothing(edit, entry_id):
        return Reversal(await logged_change(edit.session, entry_id), [], {})

    _swap(undoing, "take_back", nothing)


def _remind_twice():
    offer = idle._offer

    async def twice(bot, hosted, reply):
        await offer(bot, hosted, reply)
        await idle.post(bot, hosted.fight.channel_id, reply)

    _swap(idle, "_offer", twice)


def _forget_unput_offers():
    async def nothing(*_):
        pass

    _swap(tracker_edit, "set_alarm", nothing)


FLAWS = {
    "old-buttons": _accept_old_buttons,
    "no-resume": _forget_what_is_unshown,
    "double-timers": _fire_timers_twice,
    "unhurt-sheets": _keep_harm_off_the_sheet,
    "double-burn": _burn_twice,
    "false-undo": _only_claim_to_undo,
    "double-reminders": _remind_twice,
    "lost-offers": _forget_unput_offers,
}
"""Bugs to plant, to see that the audit finds them."""


def alter_bot(flaw, *, processes):
    """With minutes and deadlines this short, kills often land on timers and reminders.

    Odds are off, since solving them afresh would take up most of each short life. So would starting
    the workers' processes, so without `processes` their jobs run on threads.
    """
    _swap(settings, "ODDS", replace(settings.ODDS, default=False))
    _swap(timers, "_MINUTE", MINUTE_SECONDS)
    _swap(posting, "EXHIBITION_PACE_SECONDS", MINUTE_SECONDS)
    _swap(asking, "SECONDS_TO_PUT", MINUTE_SECONDS)
    _swap(pace, "SLOW_MOVE", _SLOW_MOVE_SECONDS)
    _swap(app, "Ringside", partial(app.Ringside, guild_ready_timeout=_READY_SECONDS))
    if not processes:
        _swap(run, "tune_threads", lambda: None)
    if flaw:
        FLAWS[flaw]()
