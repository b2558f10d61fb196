"""Lets the bot's alarms ring by the real clock, although the simulated server's stands still."""

import contextvars

from bot.core.alarm_clock import AlarmClock
from bot.core.client import Ringside


class BackgroundAlarms(AlarmClock):
    """Rings outside the work that simcord watches, or every press would wait for the next alarm."""

    def __init__(self, bot: Ringside) -> None:
        super().__init__(bot)
        self._unwatched = contextvars.copy_context()

    def wake_at(self, due_at: float) -> None:
        self._unwatched.copy().run(super().wake_at, due_at)
