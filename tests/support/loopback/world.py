"""The simulated server's guilds and people, with no bot inside and a clock that really runs."""

import asyncio
import time
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime

import discord
import simcord

ACKNOWLEDGE_WITHIN = 3

_latest = ContextVar("the interaction that this task sent last")


@dataclass
class Timing:
    """One interaction's times, by `time.perf_counter`."""

    sent_at: float
    acknowledged_at: float | None = None
    last_call_at: float = 0
    acknowledged: asyncio.Event = field(default_factory=asyncio.Event)


class _RealClock:
    def now(self):
        return datetime.now(UTC)


class World(simcord.Env):
    """An `Env` that is never started. Any number of its people can act at the same time."""

    def __init__(self, shard_count, linger):
        # This client only reads messages for the test. The bot's dice are out of its reach.
        reader = discord.Client(intents=discord.Intents.none())
        reader.dice = None
        reader.http.get_from_cdn = self._download
        super().__init__(reader)
        self._message_states.add(reader._connection)
        self._shard_count = shard_count
        self.backend.clock = _RealClock()
        self.linger = linger
        self.application = {}
        """What the Developer Portal has in place of the usual settings."""
        self.timings = {}
        """By the interaction's token."""
        self._register_dispatch_observer(self._sent)

    async def _download(self, url):
        return self.backend.cdn.get(url)

    def _sent(self, interaction):
        self.timings[interaction.token] = timing = Timing(time.perf_counter())
        _latest.set(timing)

    def _begin_operation(self, label):
        """Lifts simcord's rule of one action at a time."""

    async def _settle_internal(self, *, dispatch=None, **_):
        """An action ends once it is acknowledged and has had no further call for `linger`."""
        if dispatch != "INTERACTION_CREATE":
            return
        timing = _latest.get()
        with suppress(TimeoutError):
            async with asyncio.timeout(ACKNOWLEDGE_WITHIN):
                await timing.acknowledged.wait()
        while (left := timing.last_call_at + self.linger - time.perf_counter()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(left)
