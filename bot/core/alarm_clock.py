"""Rings stored alarms when they are due, with one timer however many are pending."""

import asyncio
import math
from collections.abc import Coroutine

from bot.core.base import Bot
from bot.core.clock import now
from bot.core.error_handler import unattended
from storage.alarms import Alarm, claim_alarm, claimed_alarms, clear_alarm, due_alarms, next_due_at

RETRY_SECONDS = 30
MAX_ATTEMPTS = 10
"""Each wait is twice the last, so the final attempt comes after about four hours."""
_BATCH = 50
_OTHERS_SECONDS = 10


class AlarmClock:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._handlers = {kind: ring for it in bot.features for kind, ring in it.alarms.items()}
        bot.database.on_alarm = self.wake_at
        self._running = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due_at = math.inf
        self._tasks: set[asyncio.Task[None]] = set()
        self._interrupted: list[Alarm] = []
        self._ringing: dict[Alarm, Alarm] = {}
        """The latest claim on each alarm that is ringing, by the claim with which it began."""

    async def note_interrupted(self) -> None:
        """Run before connecting. A claim that still stands at `start` was left by a dead process.

        One that has been cut off again and again may be what ends the process, so it waits.
        """
        async with self._bot.database.read() as session:
            claimed = await claimed_alarms(session, self._bot.own_shards)
        self._interrupted = [alarm for alarm in claimed if alarm.attempts < MAX_ATTEMPTS]

    async def start(self) -> None:
        self._running = True
        self._timer_due_at = math.inf
        interrupted, self._interrupted = self._interrupted, []
        async with unattended("resuming alarms"):
            await self._claim_all(interrupted)
        await self._ring_due()

    async def stop(self) -> None:
        """An alarm that is cut off here was claimed but not cleared, so it rings again."""
        self._running = False
        if self._timer:
            self._timer.cancel()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def wake_at(self, due_at: float) -> None:
        if not self._running or due_at >= self._timer_due_at:
            return
        if self._timer:
            self._timer.cancel()
        self._timer_due_at = due_at
        self._timer = asyncio.get_running_loop().call_later(max(0, due_at - now()), self._wake)

    def _wake(self) -> None:
        # The loop's clock and the wall clock round differently; a hair early still counts.
        due_by, self._timer_due_at = min(self._timer_due_at, now() + 0.01), math.inf
        self._spawn(self._ring_due(due_by))

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _ring_due(self, due_by: float = 0) -> None:
        database, shards = self._bot.database, self._bot.own_shards
        next_wake: float | None = now() + RETRY_SECONDS
        async with unattended("looking for due alarms"):
            async with database.read() as session:
                due = await due_alarms(session, max(due_by, now()), _BATCH, shards)
            await self._claim_all(due)
            async with database.read() as session:
                next_wake = await next_due_at(session, shards)
        if not shards.are_all:
            # Another process can set our alarms: every press in a direct message goes to shard 0.
            self.wake_at(now() + _OTHERS_SECONDS)
        if next_wake is not None:
            self.wake_at(next_wake)

    async def _claim_all(self, alarms: list[Alarm]) -> None:
        """Together, or on a busy bot each would wait out the whole queue of writers in turn."""
        for result in await asyncio.gather(*map(self._claim, alarms), return_exceptions=True):
            if isinstance(result, BaseException):
                raise result

    async def _claim(self, alarm: Alarm) -> None:
        async with self._bot.database.write(alarm.guild_id) as session:
            claimed = await claim_alarm(session, alarm, now() + RETRY_SECONDS * 2**alarm.attempts)
        if claimed is None:
            return
        # A slow Discord can keep a handler busy past its claim, which is then only renewed.
        ringing = self._ringing.items() if alarm.attempts else ()
        first = next((it for it, latest in ringing if latest == alarm), None)
        self._ringing[first or claimed] = claimed
        if first is None:
            self._spawn(self._ring(claimed))

    async def _ring(self, alarm: Alarm) -> None:
        try:
            async with unattended(f"the {alarm.kind} alarm") as outcome:
                await self._handlers[alarm.kind](self._bot, alarm)
            if alarm.attempts >= MAX_ATTEMPTS or not outcome.worth_retrying:
                async with (
                    unattended("clearing an alarm"),
                    self._bot.database.write(alarm.guild_id) as session,
                ):
                    await clear_alarm(session, self._ringing[alarm])
        finally:
            self._ringing.pop(alarm, None)
