"""Readies a process that does nothing but run the bot, so that no player waits on Python itself."""

import gc
import sys

from bot.core.client import Ringside
from bot.pictures.fights import draw_fight
from bot.pictures.views import FighterView, Scoreboard
from storage.engine import workers

_SWITCH_SECONDS = 0.001


def tune_threads() -> None:
    # While a worker thread runs, the event loop waits this long after each system call that it
    # makes, which is dozens of times in a move. Python's own 5 ms would add up to a visible lag.
    sys.setswitchinterval(_SWITCH_SECONDS)
    workers.AUTOPILOT.isolated = workers.FILES.isolated = True


async def warm_up(bot: Ringside) -> None:
    await bot.optional_work.make(_draw_a_first_picture)
    # What is loaded by now stays for good, and a full collection would stop play to go through it.
    gc.freeze()


def _draw_a_first_picture() -> None:
    """It opens the fonts and loads Pillow's encoders, which takes as long as ten more."""
    fighters = [FighterView(name, name) for name in ("Red", "Blue")]
    draw_fight(Scoreboard(1, "Red", {"Red": 0.5, "Blue": 0.5}), fighters)
